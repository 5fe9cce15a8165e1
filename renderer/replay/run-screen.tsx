import { Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { MemscopeError } from '../../shared/model/errors';
import type { Run } from '../../shared/model/replay';
import { whyInconclusive } from '../../shared/model/replay-proof';
import { refresh, useCall } from '../app/calls';
import { navigate, updateRoute, useRoute } from '../app/router';
import {
  Button,
  CopyButton,
  EmptyState,
  formatCount,
  Loaded,
  Loading,
  Notice,
  Problem,
  plural,
  SafeText,
  Segmented,
} from '../ui';
import { usePacedStep, usePlayback } from './playback';
import { POLICY_PARTS } from './policies';
import { useReleaseFocus } from './release-focus';
import { RunHeader } from './run-header';
import { SweepScreen } from './sweep/sweep-screen';
import { Transport } from './transport';

const POLL_MS = 150;

/** How the run ended, if badly, once the cursor is there. */
function Ending({ run }: { run: Run }): ReactNode {
  if (run.error) return <Problem banner text={run.error.message} />;
  if (run.state === 'cancelled' || run.state === 'interrupted') {
    return (
      <Notice banner>
        The recording ends here, as it was {run.state} after {plural(run.steps, 'message')}.
      </Notice>
    );
  }
  // A subject's run goes on after a violation, and its stage lists them all.
  if (run.violations.length === 0 || run.spec.subject) return null;
  return (
    <Notice banner tone="danger" action={<CopyButton text={run.command} label="Copy the command" />}>
      {run.violations.map(({ invariant, step, message }) => (
        <p key={invariant}>
          <strong>{invariant}</strong> broke at step {formatCount(step)}. <SafeText text={message} />
        </p>
      ))}
      <SafeText as="code" text={run.command} />
    </Notice>
  );
}

function Player({ run }: { run: Run }): ReactNode {
  const playback = usePlayback(run);
  const step = usePacedStep(playback.step);
  const { tabs } = POLICY_PARTS[run.spec.policy];
  const chosenTab = useRoute((route) => route.tab);
  const tab = tabs.find(({ id }) => id === chosenTab) ?? tabs[0];
  const isRecording = run.state === 'running';
  const inconclusive = run.state === 'passed' && whyInconclusive(run.spec, run);
  useEffect(() => {
    if (isRecording) return;
    // The closing checks are counted to the last step, which may be on screen already.
    refresh('replay.checks');
    refresh('replay.engineFrame');
    refresh('replay.engineTrack');
    refresh('replay.list');
  }, [isRecording]);
  return (
    <div className="pane" {...useReleaseFocus()}>
      <RunHeader run={run}>
        {tab && tabs.length > 1 && (
          <Segmented
            label="Show"
            value={tab.id}
            options={tabs.map(({ id, title }) => ({ value: id, label: title }))}
            onChange={(id) => updateRoute({ tab: id })}
          />
        )}
      </RunHeader>
      <Transport run={run} playback={playback} />
      {step === playback.lastStep && <Ending run={run} />}
      {inconclusive && run.steps > 0 && <Problem banner tone="warning" text={inconclusive} />}
      {run.steps > 0 && tab && (
        <div className="replay-stage">
          <tab.Stage run={run} step={step} seek={playback.seek} />
        </div>
      )}
      {run.steps === 0 &&
        (isRecording ? <Loading label="Starting…" /> : <EmptyState title="No message was replayed" />)}
    </div>
  );
}

export function RunScreen({ id }: { id: string }): ReactNode {
  const [hasEnded, setHasEnded] = useState(false);
  const query = useCall(
    'replay.run',
    { id },
    { keepPrevious: false, pollMs: hasEnded ? undefined : POLL_MS },
  );
  const isGone = query.error instanceof MemscopeError && query.error.kind === 'not-found';
  if (!hasEnded && (isGone || (query.data && query.data.state !== 'running'))) setHasEnded(true);
  if (isGone) {
    const action = <Button onClick={() => navigate({ screen: 'replay' })}>All replays</Button>;
    return <EmptyState icon={Trash2} title="This replay has been deleted" action={action} />;
  }
  return (
    <div className="pane">
      <Loaded query={query}>
        {(run) => (run.seeds ? <SweepScreen run={run} seeds={run.seeds} /> : <Player run={run} />)}
      </Loaded>
    </div>
  );
}
