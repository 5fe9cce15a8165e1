import { type ReactNode, useMemo, useRef, useState } from 'react';
import { GUARD_LANES } from '../../../shared/model/guard-history';
import type { EngineFrame } from '../../../shared/model/replay-engine';
import { useCall } from '../../app/calls';
import { GuardTracks } from '../../guards/lanes';
import { formatCount, Segmented, Spacer, useSize } from '../../ui';
import type { StageProps } from '../policy-parts';
import { pageAround, RestartLegend, Sawtooth } from '../sawtooth';

const SPANS = [
  { value: '100', label: '100' },
  { value: '250', label: '250' },
  { value: '1000', label: '1,000' },
  { value: 'Infinity', label: 'All steps' },
];
const ALL_LANES = ['attempts' as const, ...GUARD_LANES];

/** The window's size over the page of steps that holds the cursor, and the guards' lanes under it. */
export function EngineChart({ run, step, seek, frame }: StageProps & { frame: EngineFrame }): ReactNode {
  const [chosen, setChosen] = useState('250');
  const { range, toStep } = pageAround(run, step, Number(chosen));
  const [from, span] = [range.from, range.to - range.from];
  const track = useCall('replay.engineTrack', { id: run.id, fromStep: from, toStep }, { live: false }).data;
  const overlay = useRef<HTMLDivElement>(null);
  const { width } = useSize(overlay);
  const scale = useMemo(
    () => ({
      axis: 'step' as const,
      xOfStep: (at: number) => ((at - from) / span) * width,
      xOfTime: () => null,
    }),
    [from, span, width],
  );
  const lanes = useMemo(() => ({ spans: [], attempts: [], ...track?.lanes, used: ALL_LANES }), [track]);
  const marks = `tokens, trigger ${formatCount(frame.triggerTokens)}, target ${formatCount(frame.targetTokens)}`;
  return (
    <div className="replay-chart">
      <div className="row replay-chart-title">
        <h2>Window</h2>
        <span className="muted small truncate">{marks}</span>
        <Spacer />
        <RestartLegend run={run} />
        <Segmented label="Steps across the chart" value={chosen} options={SPANS} onChange={setChosen} />
      </div>
      <div className="replay-chart replay-engine-chart">
        <Sawtooth
          label={`The window in ${marks}`}
          buckets={track?.sizes ?? []}
          high={frame.triggerTokens}
          low={frame.targetTokens}
          {...{ range, run, step, seek }}
          withAxis
        />
      </div>
      <div className="replay-lanes">
        <GuardTracks lanes={lanes} scale={scale} onPick={seek} />
        <div ref={overlay} className="replay-lanes-overlay">
          <div className="replay-lanes-ahead" style={{ left: scale.xOfStep(step + 0.5) }} />
        </div>
      </div>
    </div>
  );
}
