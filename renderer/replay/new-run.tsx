import { GitCompareArrows, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { messageOf } from '../../shared/model/errors';
import {
  DEFAULT_MIX,
  invariantsOf,
  MIX_SORTS,
  parseReplaySpec,
  REPLAY_POLICIES,
  REPLAY_SUMMARIZERS,
  type ReplayPolicy,
  type ReplaySpec,
} from '../../shared/model/replay';
import { useAction, useCall } from '../app/calls';
import { navigate, openSession, useParam } from '../app/router';
import { COMPARE_TAB } from '../compare/state';
import { Button, Checkbox, Field, Notice, Select, SessionOptions } from '../ui';
import { ChoiceField, FieldGroup, groupValues, NumberField } from './form-fields';
import { playOnOpen } from './playback';
import { POLICY_PARTS } from './policies';

function specOf(form: FormData, sessionId: string | null, policy: ReplayPolicy): ReplaySpec {
  const { messages, ...run } = groupValues(form, 'run');
  return parseReplaySpec({
    ...run,
    policy,
    source:
      sessionId === null
        ? { type: 'synthetic', messages, mix: groupValues(form, 'mix') }
        : { type: 'session', id: sessionId },
    chaos: form.has('chaos'),
    defect: form.get('defect') || null,
    tree: groupValues(form, 'tree'),
    engine: { ...groupValues(form, 'engine'), commitMode: form.get('commitMode') || null },
  });
}

function LogField(): ReactNode {
  const [log, setLog] = useParam('log');
  const sessions = useCall('library.sessions', {}).data ?? [];
  return (
    <Field label="Log">
      <Select value={log ?? ''} onChange={(event) => setLog(event.target.value || null)}>
        <option value="">Synthetic</option>
        <SessionOptions sessions={sessions} />
      </Select>
    </Field>
  );
}

export function NewRun(): ReactNode {
  const [log] = useParam('log');
  const [policy, setPolicy] = useState<ReplayPolicy>('tree');
  const [problem, setProblem] = useState<string | null>(null);
  const start = useAction('replay.start', { quiet: true });
  const { Settings } = POLICY_PARTS[policy];

  async function submit(form: FormData): Promise<void> {
    try {
      const { id } = await start.mutateAsync({ spec: specOf(form, log, policy) });
      playOnOpen(id);
      navigate({ screen: 'replay', params: { run: id } });
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  return (
    <form
      className="replay-form stack"
      aria-label="New replay"
      onChange={() => setProblem(null)}
      onSubmit={(event) => {
        event.preventDefault();
        void submit(new FormData(event.currentTarget));
      }}
    >
      <h2>New replay</h2>
      <LogField />
      <div className="replay-fields">
        {log === null && <NumberField label="Messages" name="run.messages" initial={5000} />}
        <NumberField label="Seed" name="run.seed" initial={1} />
        <Field label="Policy">
          <Select value={policy} onChange={(event) => setPolicy(event.target.value as ReplayPolicy)}>
            {REPLAY_POLICIES.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
        <ChoiceField label="Summarizer" name="run.summarizer" choices={REPLAY_SUMMARIZERS} />
      </div>
      <Field label="Plant a defect" hint="Shows that the invariant's check can fail.">
        <Select name="defect" key={policy}>
          <option value="">None</option>
          {invariantsOf(policy).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </Field>
      <Checkbox name="chaos" label="Chaos: faults, delays and random restarts" />
      <Settings />
      {log === null && (
        <FieldGroup title="Mix of messages">
          {MIX_SORTS.map((sort) => (
            <NumberField
              key={sort}
              label={`Share of ${sort}`}
              name={`mix.${sort}`}
              initial={DEFAULT_MIX[sort]}
            />
          ))}
        </FieldGroup>
      )}
      {problem && <Notice tone="danger">{problem}</Notice>}
      <Button type="submit" variant="primary" icon={Play} busy={start.isPending}>
        Start replay
      </Button>
      {log !== null && (
        <Button icon={GitCompareArrows} onClick={() => openSession(log, { tab: COMPARE_TAB })}>
          Compare all policies on this log
        </Button>
      )}
    </form>
  );
}
