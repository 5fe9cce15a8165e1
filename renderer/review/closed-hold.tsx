import type { ReactNode } from 'react';
import { sessionHref } from '../app/router';
import { CopyButton, Notice, SafeText, ScrollArea, Section, visibleText } from '../ui';
import type { ClosedReviewProps } from './closed-review';
import { HeldNote } from './held-note';
import { DecisionBadge } from './labels';
import { ReviewHeader } from './review-header';
import { useSummaryEdit } from './use-summary-edit';

/** What became of an agent's own summary. The agent has moved on, so nothing can be undone from here. */
export function ClosedHold({ detail, closed }: ClosedReviewProps): ReactNode {
  const { review, session } = detail;
  const { summary, held } = review.proposal;
  const edit = useSummaryEdit(review);
  const isEditLeft = edit.isEdited && edit.text.trim() !== '' && !held?.given?.startsWith(edit.text);
  const isGiven = closed.decision !== 'rejected' && closed.decision !== 'abandoned';
  return (
    <>
      <ReviewHeader detail={detail} badges={<DecisionBadge decision={closed.decision} />}>
        {null}
      </ReviewHeader>
      <Notice
        banner
        tone={isGiven ? 'success' : 'neutral'}
        action={
          <span className="row review-links">
            <a href={sessionHref(session.id)}>Open the session</a>
          </span>
        }
      >
        <SafeText text={closed.message} max={1000} />
      </Notice>
      {summary === null ? (
        <HeldNote review={review} />
      ) : (
        <ScrollArea label="Summary">
          {isEditLeft && (
            <Section
              title="Your edit, which the agent did not get"
              aside={<CopyButton text={edit.text} label="Copy your edit" />}
            >
              {closed.decision === 'abandoned' && (
                <p className="muted">It will be merged into the next summary that the agent asks for.</p>
              )}
              <pre className="held-text">{visibleText(edit.text)}</pre>
            </Section>
          )}
          <Section title={isGiven ? 'The summary that the agent got' : 'The summary that was proposed'}>
            <pre className="held-text">{visibleText(held?.given ?? summary)}</pre>
          </Section>
        </ScrollArea>
      )}
    </>
  );
}
