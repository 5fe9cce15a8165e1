import { Scissors, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { withoutPins } from '../../shared/model/pins';
import type { Review, ReviewDetail } from '../../shared/model/review';
import { useAction } from '../app/calls';
import { useHotkeys } from '../app/hotkeys';
import { sessionHref } from '../app/router';
import { COMPACTION_TAB } from '../compaction/current';
import {
  Badge,
  Button,
  CopyButton,
  Markdown,
  Notice,
  Problem,
  SafeText,
  ScrollArea,
  Section,
  Tooltip,
} from '../ui';
import { CompactDialog } from './compact-dialog';
import { DecisionBadge } from './labels';
import { whyNoSummary } from './no-summary';
import { ReviewHeader } from './review-header';
import { copyHandOff, SaveOptions } from './save-options';
import { useSummaryEdit } from './use-summary-edit';

export interface ClosedReviewProps {
  detail: ReviewDetail;
  closed: NonNullable<Review['closed']>;
}

export function ClosedReview({ detail, closed }: ClosedReviewProps): ReactNode {
  const { review, session, committed, source } = detail;
  const undoing = useAction('engine.undo');
  const [isProposing, setProposing] = useState(false);
  const isUndone = committed?.state === 'undone';
  const result = closed.step == null || isUndone ? null : { id: session.id, step: closed.step };
  const canUndo = result !== null && committed?.state === 'latest';
  const undo = (): void => void (canUndo && !undoing.isPending && undoing.mutate(result));
  useHotkeys('Result', [
    { keys: 'u', label: 'Undo the compaction', run: undo },
    { keys: 'h', label: 'Copy a hand-off note', run: () => void (result && copyHandOff(result)) },
    { keys: 'c', label: 'Propose again', run: () => setProposing(result === null) },
  ]);

  const summary = committed ? committed.summary : review.proposal.summary;
  const edit = useSummaryEdit(review);
  const isEditLeft = edit.isEdited && withoutPins(edit.text).trim() !== withoutPins(summary ?? '').trim();
  const badges = isUndone ? <Badge>Undone</Badge> : <DecisionBadge decision={closed.decision} />;
  return (
    <>
      <ReviewHeader detail={detail} badges={badges}>
        {canUndo && (
          <Tooltip content="Bring back the window from before" keys="u">
            <Button icon={Undo2} busy={undoing.isPending} onClick={undo}>
              Undo
            </Button>
          </Tooltip>
        )}
        {!result && (
          <Tooltip content="Compact this session as it is now" keys="c">
            <Button icon={Scissors} onClick={() => setProposing(true)}>
              Propose again
            </Button>
          </Tooltip>
        )}
      </ReviewHeader>
      <Notice
        banner
        tone={result ? 'success' : 'neutral'}
        action={
          <span className="row review-links">
            {result && (
              <a href={sessionHref(result.id, { step: result.step, tab: COMPACTION_TAB })}>
                See what it lost
              </a>
            )}
            {source && <a href={sessionHref(source.id, { step: source.step })}>Back to the original</a>}
          </span>
        }
      >
        {isUndone ? (
          'This compaction was undone: the window from before it is back.'
        ) : (
          <SafeText text={closed.message} max={1000} />
        )}
      </Notice>
      <Problem banner tone="warning" text={review.proposal.flushError} max={400} />
      <div className="review-result">
        <ScrollArea label="Summary">
          {isEditLeft && edit.text.trim() !== '' && (
            <Section
              title="Your edit, not committed"
              aside={<CopyButton text={edit.text} label="Copy your edit" />}
            >
              {closed.decision === 'abandoned' && (
                <p className="muted">
                  It will be merged into the next summary that is proposed for this session.
                </p>
              )}
              <Markdown text={edit.text} />
            </Section>
          )}
          <Section title={result ? 'Committed summary' : 'Summary, not in the window'}>
            {summary === null ? (
              <p className="muted">{whyNoSummary(review.proposal.strategy)}.</p>
            ) : (
              <Markdown text={summary} />
            )}
          </Section>
        </ScrollArea>
        {result && (
          <ScrollArea label="Use the result" className="review-uses">
            <Section title="Use the new window">
              <SaveOptions window={result} />
            </Section>
          </ScrollArea>
        )}
      </div>
      {isProposing && <CompactDialog session={session} step={null} onClose={() => setProposing(false)} />}
    </>
  );
}
