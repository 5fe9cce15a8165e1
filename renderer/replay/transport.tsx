import { Pause, Play, SkipBack, SkipForward, StepBack, StepForward, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Run } from '../../shared/model/replay';
import { useHotkeys } from '../app/hotkeys';
import { updateRoute, useRoute } from '../app/router';
import { StepInput } from '../app/step-input';
import { formatCount, IconButton, Select, Toolbar, toast, toastError } from '../ui';
import { type Playback, SPEEDS } from './playback';
import { POLICY_PARTS } from './policies';

export function Transport({ run, playback }: { run: Run; playback: Playback }): ReactNode {
  const { step, lastStep, playing, speed, setSpeed, toggle, seek } = playback;
  const violation = run.violations[0];
  const { batchName, tabs } = POLICY_PARTS[run.spec.policy];

  function toBatch(side: 'before' | 'after'): void {
    POLICY_PARTS[run.spec.policy].batchesAround(run, step).then((around) => {
      const target =
        around[side] ?? (side === 'after' && violation && violation.step > step ? violation.step : null);
      if (target === null) toast(`There is no ${batchName} ${side} this step.`);
      else seek(target);
    }, toastError);
  }
  const toViolation = (): void => violation && seek(violation.step);
  const shiftSpeed = (by: number): void => setSpeed(SPEEDS[SPEEDS.indexOf(speed) + by] ?? speed);

  function switchTab(): void {
    const at = Math.max(
      0,
      tabs.findIndex(({ id }) => id === useRoute.getState().tab),
    );
    updateRoute({ tab: tabs[(at + 1) % tabs.length]?.id ?? null });
  }
  const tabNames = tabs.map(({ title }) => title).join(' and ');

  useHotkeys('Replay', [
    { keys: 'Space', label: 'Play or pause', run: toggle },
    { keys: ['ArrowLeft', ','], label: 'Step back', run: () => seek(step - 1) },
    { keys: ['ArrowRight', '.'], label: 'Step forward', run: () => seek(step + 1) },
    { keys: '[', label: `Previous ${batchName}`, run: () => toBatch('before') },
    { keys: ']', label: `Next ${batchName}`, run: () => toBatch('after') },
    { keys: 'v', label: 'Go to the violation', run: toViolation },
    ...(tabs.length > 1 ? [{ keys: 't', label: `Switch between ${tabNames}`, run: switchTab }] : []),
    { keys: 'Home', label: 'First step', run: () => seek(0) },
    { keys: 'End', label: 'Last step', run: () => seek(lastStep) },
    { keys: '-', label: 'Slower', run: () => shiftSpeed(-1) },
    { keys: ['+', '='], label: 'Faster', run: () => shiftSpeed(1) },
  ]);

  return (
    <Toolbar role="toolbar" aria-label="Playback">
      <span className="replay-buttons">
        <IconButton
          icon={SkipBack}
          label={`Previous ${batchName}`}
          keys="["
          onClick={() => toBatch('before')}
        />
        <IconButton icon={StepBack} label="Step back" keys="ArrowLeft" onClick={() => seek(step - 1)} />
        <IconButton
          variant="primary"
          icon={playing ? Pause : Play}
          label={playing ? 'Pause' : 'Play'}
          keys="Space"
          onClick={toggle}
        />
        <IconButton
          icon={StepForward}
          label="Step forward"
          keys="ArrowRight"
          onClick={() => seek(step + 1)}
        />
        <IconButton
          icon={SkipForward}
          label={`Next ${batchName}`}
          keys="]"
          onClick={() => toBatch('after')}
        />
        <IconButton
          icon={TriangleAlert}
          label="Go to the violation"
          keys="v"
          disabled={!violation}
          onClick={toViolation}
        />
      </span>
      <Select
        className="replay-speed"
        aria-label="Speed"
        value={speed}
        onChange={(value) => setSpeed(Number(value))}
      >
        {SPEEDS.map((one) => (
          <option key={one} value={one}>
            {Number.isFinite(one) ? `${formatCount(one)} a second` : 'Full speed'}
          </option>
        ))}
      </Select>
      <input
        className="replay-scrubber"
        type="range"
        aria-label="Position"
        max={run.state !== 'running' ? lastStep : Math.max(0, (run.totalSteps ?? 1) - 1)}
        value={step}
        onChange={(event) => seek(event.target.valueAsNumber)}
      />
      <StepInput label="Step" value={step} steps={run.totalSteps ?? lastStep + 1} onChange={seek} />
      <span className="muted number">of {formatCount(lastStep)}</span>
    </Toolbar>
  );
}
