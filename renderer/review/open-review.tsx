import { Check, RefreshCw, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ReviewDetail, Ruling } from '../../shared/model/review';
import { call, queryClient, useAction, usePacedCall } from '../app/calls';
import { useHotkeys } from '../app/hotkeys';
import { useOnce } from '../app/use-once';
import {
  Badge,
  Button,
  confirm,
  formatDuration,
  Loaded,
  Notice,
  Split,
  Tooltip,
  toastError,
  useNow,
  useVisitState,
} from '../ui';
import { HeldNote } from './held-note';
import { triggerLabel } from './labels';
import { LossPane } from './loss-pane';
import { putBack, type Restorable } from './put-back';
import { RegenerateDialog } from './regenerate-dialog';
import { ReviewHeader } from './review-header';
import { SourcePane } from './source-pane';
import { SummaryPane } from './summary-pane';
import { useSummaryEdit } from './use-summary-edit';
import { useTail } from './use-tail';

export function OpenReview({ detail }: { detail: ReviewDetail }): ReactNode {
  const { review, pins, source, acceptsAt, agentWaits } = detail;
  const { proposal } = review;
  const current = { reviewId: review.id, version: proposal.version };
  const edit = useSummaryEdit(review);
  const assessment = usePacedCall('review.assess', { ...current, text: edit.text });
  const pin = useAction('review.pin');
  const [isRegenerating, setRegenerating] = useState(false);
  const [shownStep, setShownStep] = useVisitState<number | null>('step shown', null);
  const [underWay, setUnderWay] = useState<Ruling['action']>();
  const action = underWay ?? review.verdict?.action;
  const isBusy = action !== undefined;
  const { held } = proposal;
  const hasSummary = proposal.summary !== null;
  const canRegenerate = hasSummary && !held;

  async function give(verdict: Ruling): Promise<void> {
    setUnderWay(verdict.action);
    try {
      await edit.saved();
      await call('review.decide', { ...current, verdict });
    } catch (error) {
      toastError(error);
    }
    await queryClient.refetchQueries({ queryKey: ['review.detail'] });
    setUnderWay(undefined);
  }
  const tail = useTail(review, (tailFrom) => give({ action: 'regenerate', tailFrom }));
  const canDecide = !isBusy && !tail.isSettling;
  const decide = useOnce(async (verdict: Ruling) => {
    if (canDecide) await give(verdict);
  });
  const accept = (): void => decide({ action: 'accept' });
  async function reject(): Promise<void> {
    const question = {
      title: 'Reject this compaction?',
      message: `${held?.onReject ?? 'Nothing is committed.'} Your edited summary stays on this page, to copy.`,
      action: 'Reject',
      danger: true,
    };
    if (!edit.isEdited || (await confirm(question))) decide({ action: 'reject' });
  }
  const askToRegenerate = (): void => setRegenerating(canRegenerate && canDecide);
  const setPinned = (fact: string, pinned: boolean): void =>
    pin.mutate({ reviewId: review.id, fact, pinned });
  function restore(fact: Restorable): void {
    if (!isBusy) edit.setText(putBack(edit.text, fact));
  }
  useHotkeys('Decision', [
    { keys: 'mod+Enter', label: 'Accept, with any edits', run: accept },
    ...(canRegenerate ? [{ keys: 'r', label: 'Regenerate with a note', run: askToRegenerate }] : []),
    { keys: 'x', label: 'Reject', run: () => void reject() },
  ]);

  const badges = acceptsAt !== null && (
    <Deadline why={triggerLabel(proposal.trigger)} acceptsAt={acceptsAt} agentWaits={agentWaits} />
  );
  return (
    <>
      <ReviewHeader detail={detail} badges={badges}>
        <Tooltip content={held ? 'Give the agent no summary' : 'Commit nothing'} keys="x">
          <Button icon={X} disabled={!canDecide} busy={action === 'reject'} onClick={() => void reject()}>
            Reject
          </Button>
        </Tooltip>
        {canRegenerate && (
          <Tooltip content="Ask again, with a note" keys="r">
            <Button
              icon={RefreshCw}
              disabled={!canDecide}
              busy={action === 'regenerate'}
              onClick={askToRegenerate}
            >
              Regenerate
            </Button>
          </Tooltip>
        )}
        <Tooltip content={held ? 'Give the agent this summary' : 'Commit this compaction'} keys="mod+Enter">
          <Button
            variant="primary"
            icon={Check}
            disabled={!canDecide || Boolean(assessment.data?.fault)}
            busy={action === 'accept' || action === 'edit'}
            onClick={accept}
          >
            {edit.isEdited ? 'Accept with edits' : 'Accept'}
          </Button>
        </Tooltip>
      </ReviewHeader>
      {held && (
        <Notice banner>
          {hasSummary
            ? 'This is the agent’s own summary. It goes on with the text that you accept, and the pins.'
            : 'The provider has encrypted this summary, so it cannot be read or edited.'}{' '}
          <b>If you reject it:</b> {held.onReject}
        </Notice>
      )}
      <Split id="review" initial="46%" min={320}>
        <SourcePane
          steps={detail.session.steps}
          review={review}
          isBusy={isBusy}
          shownStep={shownStep}
          onShow={setShownStep}
          tail={tail}
        />
        {held?.isEncrypted ? (
          <div className="pane">
            <HeldNote review={review} />
          </div>
        ) : (
          <Split id="review-summary" direction="vertical" initial="56%" min={120}>
            <SummaryPane
              proposal={proposal}
              edit={edit}
              assessment={assessment.data}
              pins={pins}
              isBusy={isBusy}
              onPin={setPinned}
            />
            <Loaded query={assessment}>
              {(data) => (
                <LossPane
                  assessment={data}
                  source={source}
                  onPutBack={hasSummary ? restore : null}
                  onPin={({ text }) => setPinned(text, true)}
                  onShow={setShownStep}
                />
              )}
            </Loaded>
          </Split>
        )}
      </Split>
      {isRegenerating && (
        <RegenerateDialog
          proposalId={`${review.id} ${proposal.version}`}
          isExtractive={proposal.author === 'extractive'}
          isEdited={edit.isEdited}
          onClose={() => setRegenerating(false)}
          onSubmit={(note) => decide({ action: 'regenerate', note })}
        />
      )}
    </>
  );
}

interface DeadlineProps {
  why: string;
  acceptsAt: number;
  agentWaits: boolean;
}

function Deadline({ why, acceptsAt, agentWaits }: DeadlineProps): ReactNode {
  const left = formatDuration(Math.max(1000, acceptsAt - useNow()));
  return (
    <Badge
      tone={agentWaits ? 'warning' : 'neutral'}
      className="number"
      title={`${why}. When this time is up, the summary is accepted with your edits. Each edit starts it again.`}
    >
      {agentWaits ? 'Agent is waiting' : 'No agent waits'} · accepted in {left}
    </Badge>
  );
}
