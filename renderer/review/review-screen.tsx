import type { ReactNode } from 'react';
import { MemscopeError } from '../../shared/model/errors';
import { useCall } from '../app/calls';
import { hrefOf } from '../app/router';
import { EmptyState, Loaded } from '../ui';
import { ClosedReview } from './closed-review';
import { OpenReview } from './open-review';

export function ReviewScreen({ id }: { id: string }): ReactNode {
  const query = useCall('review.detail', { reviewId: id });
  if (query.error instanceof MemscopeError && query.error.kind === 'not-found') {
    return (
      <EmptyState title="This review is gone" action={<a href={hrefOf({ screen: 'review' })}>All reviews</a>}>
        A review is deleted with its session.
      </EmptyState>
    );
  }
  return (
    <Loaded query={query}>
      {(detail) =>
        detail.review.closed ? (
          <ClosedReview detail={detail} closed={detail.review.closed} />
        ) : (
          <OpenReview detail={detail} />
        )
      }
    </Loaded>
  );
}
