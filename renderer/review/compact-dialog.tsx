import { type ReactNode, useRef, useState } from 'react';
import {
  DEFAULT_COMPACTION_SETTINGS,
  type SettingsChange,
  STRATEGY_NAMES,
  type StrategyName,
} from '../../shared/model/compaction-settings';
import { memoryModelOf } from '../../shared/model/models';
import type { Session } from '../../shared/model/session';
import { call, useAction, useCall } from '../app/calls';
import { useUnsaved } from '../app/unsaved';
import {
  Checkbox,
  FormDialog,
  Notice,
  Problem,
  Segmented,
  SelectField,
  TextField,
  toast,
  toastError,
} from '../ui';
import { openReview } from './places';

const STRATEGIES: Record<StrategyName, string> = {
  summary: 'Replaces the middle of the window by one summary.',
  mask: 'Replaces old tool output by one-line stubs.',
  hybrid: 'Masks first, and summarizes only if the window is still over its target.',
  truncate: 'Drops the oldest turns.',
  tree: 'Replaces all but the recent tail by a view of the summary tree.',
};

interface CompactDialogProps {
  session: Session;
  /** Null for a session of our own as it is now. */
  step: number | null;
  onClose(): void;
}

export function CompactDialog({ session, step, onClose }: CompactDialogProps): ReactNode {
  const own = useCall('engine.status', { id: session.id }).data?.settings;
  const models = useCall('models.settings', {}).data;
  const mayFlush = useCall('memory.settings', {}).data?.flushBeforeCompaction;
  const start = useAction('review.start', { quiet: true });
  const [changes, setChanges] = useState<SettingsChange>({});
  const [typed, setFocus] = useUnsaved(`focus ${session.id}`);
  const focus = typed ?? '';
  const [prefersFork, setPrefersFork] = useState(false);
  const [saveNotes, setSaveNotes] = useState(false);
  const ticket = useRef(crypto.randomUUID());

  const model = (models?.endpoint && models.summary?.model) ?? null;
  const canStay = own !== undefined && (step === null || step === session.steps - 1);
  const forkAt = step !== null && (prefersFork || !canStay) ? step : undefined;
  const { strategy, summarizer, budgetTokens } = {
    ...DEFAULT_COMPACTION_SETTINGS,
    ...own,
    ...(session.limitTokens && { budgetTokens: session.limitTokens }),
    ...changes,
  };
  const summarizes = strategy !== 'mask' && strategy !== 'truncate';
  const sendsToSummarize = model !== null && summarizes && summarizer === 'model';
  // A running agent's settings are its own.
  const isFixed = forkAt === undefined && session.origin !== 'fork';
  const sendsToFlush = mayFlush && (isFixed || saveNotes) && memoryModelOf(models);
  const change = (more: SettingsChange): void => setChanges({ ...changes, ...more });

  function submit(): void {
    if (start.isPending) return;
    const request = {
      ticket: ticket.current,
      id: session.id,
      step: forkAt,
      settings: isFixed ? {} : changes,
      focus,
      saveNotes,
    };
    start.mutate(request, {
      onSuccess(answer) {
        if ('reviewId' in answer) openReview(answer.reviewId);
        else if (answer.result.outcome === 'committed') {
          toast(answer.result.message, { tone: 'success' });
          if (answer.result.flushError) toast(answer.result.flushError, { tone: 'danger' });
        } else return;
        setFocus(null);
        onClose();
      },
      // Until then a second submit is the same request, which is not sent.
      onSettled() {
        ticket.current = crypto.randomUUID();
      },
    });
  }
  function close(): void {
    if (start.isPending) call('review.cancelStart', { ticket: ticket.current }).catch(toastError);
    onClose();
  }

  const problem =
    start.error?.message ?? (start.data && 'result' in start.data ? start.data.result.message : null);
  return (
    <FormDialog
      title={forkAt === undefined ? 'Compact this session' : `Compact at step ${forkAt}`}
      width={500}
      onClose={close}
      action={{ label: isFixed && own?.review === 'never' ? 'Compact' : 'Propose', busy: start.isPending }}
      className="compact-form"
      onSubmit={submit}
    >
      <p className="muted">
        {forkAt === undefined
          ? 'The session’s own window is compacted. Nothing is deleted, and it can be undone.'
          : 'The window at this step is copied into a fork, and you review the proposal. This session is not changed.'}
      </p>
      {canStay && step !== null && (
        <Segmented
          label="What to compact"
          value={prefersFork ? 'fork' : 'own'}
          options={[
            { value: 'own', label: 'This session' },
            { value: 'fork', label: 'A fork of it' },
          ]}
          onChange={(value) => {
            setPrefersFork(value === 'fork');
            setChanges({});
          }}
        />
      )}
      <TextField
        label="Focus (optional)"
        value={focus}
        maxLength={10_000}
        disabled={!summarizes}
        placeholder="What the summary should keep above all"
        onChange={setFocus}
      />
      <div className="compact-settings">
        <SelectField
          label="Strategy"
          value={strategy}
          disabled={isFixed}
          onChange={(strategy: StrategyName) => change({ strategy })}
          names={STRATEGY_NAMES}
        />
        <SelectField
          label="Summarizer"
          value={summarizer}
          disabled={isFixed || !summarizes}
          onChange={(value: typeof summarizer) => change({ summarizer: value })}
        >
          <option value="offline">Offline (extractive)</option>
          <option value="model" disabled={!model}>
            {model ?? 'A model (see Settings)'}
          </option>
        </SelectField>
        <TextField
          label="Budget, in tokens"
          key={String(prefersFork)}
          type="number"
          required
          min={1}
          max={1e9}
          disabled={isFixed}
          defaultValue={budgetTokens}
          onChange={(value) => change({ budgetTokens: Number.parseFloat(value) })}
        />
      </div>
      <p className="muted small">
        {STRATEGIES[strategy]}
        {mayFlush && isFixed && ' Lasting notes are saved to Memory first.'}
      </p>
      {mayFlush && !isFixed && (
        <Checkbox label="Save lasting notes to Memory first" checked={saveNotes} onChange={setSaveNotes} />
      )}
      {(sendsToSummarize || sendsToFlush) && (
        <Notice>
          The window is sent to {models?.endpoint?.baseUrl}, with secrets masked
          {sendsToSummarize ? '.' : ', to save those notes.'}
        </Notice>
      )}
      <Problem text={problem} max={600} />
    </FormDialog>
  );
}
