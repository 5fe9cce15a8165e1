import { GitCompareArrows, Play } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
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
import { parseSeeds, type Seeds } from '../../shared/model/replay-seeds';
import { useAction, useCall } from '../app/calls';
import { navigate, openSession, setParam, useParam } from '../app/router';
import { useOnce } from '../app/use-once';
import { COMPARE_TAB } from '../compare/state';
import { Button, LinkButton, Problem, SelectField, SessionOptions, Spacer, useKeptScroll } from '../ui';
import { groupValues, useFormDraft, useSetting } from './form-draft';
import { ChoiceField, FieldGroup, NumberField, SwitchField } from './form-fields';
import { playOnOpen } from './playback';
import { POLICY_PARTS } from './policies';

const EVERY_POLICY = 'all, in turn';

const isRange = (seed: string): boolean => /\d\s*[-–]/.test(seed);

function requestOf(form: FormData, sessionId: string): { spec: ReplaySpec; seeds?: Seeds } {
  const { messages, seed, policy, ...run } = groupValues(form, 'run');
  const seeds = isRange(String(seed)) ? parseSeeds(String(seed), policy === EVERY_POLICY) : undefined;
  const spec = parseReplaySpec({
    ...run,
    seed: seeds?.from ?? seed,
    policy: seeds?.everyPolicy ? undefined : policy,
    source:
      sessionId === ''
        ? { type: 'synthetic', messages, mix: groupValues(form, 'mix') }
        : { type: 'session', id: sessionId },
    chaos: form.has('chaos'),
    defect: form.get('defect') || null,
    tree: groupValues(form, 'tree'),
    engine: { ...groupValues(form, 'engine'), commitMode: form.get('commitMode') || null },
  });
  return { spec, seeds };
}

/** The session to replay, or '' for a synthetic log. A link can name one in the address. */
function useLog(): { log: string; field: ReactNode } {
  const [chosen, setChosen] = useSetting('log');
  const [linked, setLinked] = useParam('log');
  const sessions = useCall('library.sessions', {}).data;
  const remember = useEffectEvent(setChosen);
  useEffect(() => {
    if (linked !== null) remember(linked);
  }, [linked]);
  const wanted = linked ?? chosen;
  const log = !sessions || sessions.some(({ id }) => id === wanted) ? wanted : '';
  const field = (
    <SelectField
      label="Log"
      value={log}
      onChange={(value) => {
        setChosen(value);
        setLinked(value || null);
      }}
    >
      <option value="">Synthetic</option>
      <SessionOptions sessions={sessions ?? []} />
    </SelectField>
  );
  return { log, field };
}

export function NewRun(): ReactNode {
  const { log, field } = useLog();
  const [seed] = useSetting('run.seed');
  const [chosenPolicy] = useSetting('run.policy');
  const isChanged = useFormDraft((draft) => Object.keys(draft).length > 0);
  const [problem, setProblem] = useState<string | null>(null);
  const start = useAction('replay.start', { quiet: true });
  const scroller = useRef<HTMLFormElement>(null);
  useKeptScroll(scroller, 'New replay');
  const takesTurns = isRange(seed) && chosenPolicy === EVERY_POLICY;
  const policy: ReplayPolicy = REPLAY_POLICIES.find((name) => name === chosenPolicy) ?? 'tree';
  const { Settings } = POLICY_PARTS[policy];
  const EngineSettings = POLICY_PARTS.summary.Settings;

  const submit = useOnce(async (form: FormData) => {
    try {
      const { id } = await start.mutateAsync(requestOf(form, log));
      playOnOpen(id);
      navigate({ screen: 'replay', params: { run: id } });
    } catch (error) {
      setProblem(messageOf(error));
    }
  });

  function reset(): void {
    useFormDraft.setState({}, true);
    setParam('log', null);
    setProblem(null);
  }

  return (
    <form
      ref={scroller}
      className="replay-form stack"
      aria-label="New replay"
      onChange={() => setProblem(null)}
      onSubmit={(event) => {
        event.preventDefault();
        submit(new FormData(event.currentTarget));
      }}
    >
      <div className="row">
        <h2>New replay</h2>
        <Spacer />
        {isChanged && <LinkButton onClick={reset}>Reset</LinkButton>}
      </div>
      {field}
      <div className="replay-fields">
        {log === '' && <NumberField label="Messages" name="run.messages" initial={5000} />}
        <NumberField label="Seed" name="run.seed" initial={1} hint="Or a range: 1-100" />
        <ChoiceField
          label="Policy"
          name="run.policy"
          choices={isRange(seed) ? [...REPLAY_POLICIES, EVERY_POLICY] : REPLAY_POLICIES}
        />
        <ChoiceField label="Summarizer" name="run.summarizer" choices={REPLAY_SUMMARIZERS} />
      </div>
      {!takesTurns && (
        <ChoiceField
          label="Plant a defect"
          name="defect"
          hint="Shows that the invariant's check can fail."
          none="None"
          choices={invariantsOf(policy)}
        />
      )}
      <SwitchField name="chaos" label="Chaos: faults, delays and random restarts" />
      {takesTurns && <EngineSettings />}
      <Settings />
      {log === '' && (
        <FieldGroup title="Mix of messages" group="mix">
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
      <Problem text={problem} />
      <Button type="submit" variant="primary" icon={Play} busy={start.isPending}>
        {isRange(seed) ? 'Run the seeds' : 'Start replay'}
      </Button>
      {log !== '' && (
        <Button icon={GitCompareArrows} onClick={() => openSession(log, { tab: COMPARE_TAB })}>
          Compare all policies on this log
        </Button>
      )}
    </form>
  );
}
