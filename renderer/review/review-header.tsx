import { ArrowLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReviewDetail } from '../../shared/model/review';
import { useCall } from '../app/calls';
import { useHotkeys } from '../app/hotkeys';
import { navigate, sessionHref } from '../app/router';
import { Button, IconButton, Spacer, sessionName, Toolbar, Tooltip } from '../ui';
import { openReview } from './places';

interface ReviewHeaderProps {
  detail: ReviewDetail;
  badges: ReactNode;
  children: ReactNode;
}

export function ReviewHeader({
  detail: { review, session },
  badges,
  children,
}: ReviewHeaderProps): ReactNode {
  const open = useCall('review.queue', {}).data?.open ?? [];
  const others = open.filter(({ id }) => id !== review.id);
  const next = others.find(({ openedAt }) => openedAt > review.openedAt) ?? others[0];
  const goOn = (): void => next && openReview(next.id);
  useHotkeys('Reviews', [{ keys: 'n', label: 'Next waiting review', run: goOn }]);
  return (
    <Toolbar className="review-header">
      <IconButton icon={ArrowLeft} label="All reviews" onClick={() => navigate({ screen: 'review' })} />
      <h1 className="truncate" title={sessionName(session)}>
        <a className="truncate" href={sessionHref(session.id)}>
          {sessionName(session)}
        </a>
      </h1>
      {badges}
      <Spacer />
      {next && (
        <Tooltip content="Next waiting review" keys="n">
          <Button variant="ghost" onClick={goOn}>
            {others.length} more waiting
          </Button>
        </Tooltip>
      )}
      {children}
    </Toolbar>
  );
}
