import { ClipboardCheck, Scissors, Undo2 } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import { useAction, useCall } from '../app/calls';
import type { SessionProps } from '../app/feature';
import { useHotkeys } from '../app/hotkeys';
import { openSession } from '../app/router';
import { Button, Dialog, IconButton, Tooltip } from '../ui';
import { CompactDialog } from './compact-dialog';
import { openReview } from './places';
import { SaveOptions } from './save-options';

type SessionDialog = 'compact' | 'save' | null;

/** Outside the component, so that the command palette can open one. */
const useSessionDialog = create<{ shown: SessionDialog }>(() => ({ shown: null }));

export function showSessionDialog(shown: SessionDialog): void {
  useSessionDialog.setState({ shown });
}

const close = (): void => showSessionDialog(null);

/** A session has one proposal at a time. */
export function compactOrReview(waiting: string | null | undefined): void {
  if (waiting) openReview(waiting);
  else showSessionDialog('compact');
}

export function CompactActions({ session, step }: SessionProps): ReactNode {
  const { shown } = useSessionDialog();
  const status = useCall('engine.status', { id: session.id }, { keepPrevious: false }).data;
  const undoing = useAction('engine.undo');
  const waiting = status?.openReviewId;
  const undoStep = waiting ? null : (status?.undoStep ?? null);
  const compact = (): void => compactOrReview(waiting);
  useHotkeys('Compacting', [{ keys: 'c', label: 'Compact here', run: compact }]);
  useEffect(() => close, []);
  if (session.steps === 0) return null;

  const undo = (at: number): void =>
    undoing.mutate({ id: session.id, step: at }, { onSuccess: ({ sessionId }) => openSession(sessionId) });
  return (
    <>
      {undoStep !== null && (
        <IconButton
          icon={Undo2}
          label="Undo the latest compaction"
          busy={undoing.isPending}
          onClick={() => undo(undoStep)}
        />
      )}
      <Tooltip content={waiting ? 'A proposal is waiting' : `Propose a compaction at step ${step}`} keys="c">
        <Button
          icon={waiting ? ClipboardCheck : Scissors}
          variant={waiting ? 'primary' : 'default'}
          onClick={compact}
        >
          {waiting ? 'Review' : 'Compact here'}
        </Button>
      </Tooltip>
      {shown === 'compact' && <CompactDialog session={session} step={step} onClose={close} />}
      {shown === 'save' && (
        <Dialog title={`Save the window at step ${step}`} onClose={close}>
          <SaveOptions window={{ id: session.id, step }} />
        </Dialog>
      )}
    </>
  );
}
