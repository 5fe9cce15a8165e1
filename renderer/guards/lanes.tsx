import { memo, type ReactNode } from 'react';
import type { GuardLane, GuardLanes, GuardSpan } from '../../shared/model/guard-history';
import { usePacedCall } from '../app/calls';
import type { LaneProps, TimelineScale } from '../app/feature';
import { stepsToAsk } from '../app/lane-groups';
import { setStep } from '../app/router';
import { formatDuration, Lane, LaneSpan, type Tone, visibleText } from '../ui';
import { OUTCOMES } from './outcomes';

export const LANE_LOOKS: Record<GuardLane, { title: string; tone: Tone }> = {
  lock: { title: 'Lock', tone: 'accent' },
  cooldown: { title: 'Cooldown', tone: 'warning' },
  breaker: { title: 'Breaker', tone: 'danger' },
  rest: { title: 'Rest', tone: 'neutral' },
};

/** A rest is a short cooldown after a success, so it shares that lane and lies underneath. */
const ROWS: [GuardLane, ...GuardLane[]][] = [['lock'], ['cooldown', 'rest'], ['breaker']];

interface GuardTracksProps {
  lanes: GuardLanes;
  scale: Pick<TimelineScale, 'axis' | 'xOfStep' | 'xOfTime'>;
  onPick(step: number): void;
}

function titleOf({ clause, fromStep, toStep, fromTime, toTime, ending, count }: GuardSpan): string {
  const steps = fromStep === toStep ? `Step ${fromStep}` : `Steps ${fromStep}–${toStep}`;
  if (count > 1) return `${steps}: ${count} times; zoom in to tell them apart`;
  const length = fromTime !== null && toTime !== null ? `, ${formatDuration(toTime - fromTime)}` : '';
  return `${steps}${length}: ${clause}${ending ? ` (${ending})` : ''}`;
}

/** One lane for the attempts, and one for each guard. */
export const GuardTracks = memo(function GuardTracks({ lanes, scale, onPick }: GuardTracksProps): ReactNode {
  // A guard acts after its step, so on the step axis it starts in the step's middle, where the cursor is.
  const x = (step: number, time: number | null, share: number): number =>
    scale.axis === 'step'
      ? scale.xOfStep(step + share)
      : ((time === null ? null : scale.xOfTime(time)) ?? scale.xOfStep(step + Math.floor(share)));
  return (
    <>
      {lanes.used.includes('attempts') && (
        <Lane label="Attempts">
          {/* Commits are drawn last, so that they lie on top. */}
          {lanes.attempts
            .toSorted((a, b) => Number(a.outcome === 'committed') - Number(b.outcome === 'committed'))
            .map(({ step, time, outcome, sentence, count }) => (
              <LaneSpan
                key={`${step} ${outcome}`}
                from={x(step, time, 0.5) - 2}
                tone={OUTCOMES[outcome].tone}
                title={`Step ${step}${count > 1 ? `, the last of ${count}` : ''}: ${sentence}`}
                onClick={() => onPick(step)}
              />
            ))}
        </Lane>
      )}
      {ROWS.filter((row) => row.some((lane) => lanes.used.includes(lane))).map((row) => (
        <Lane key={row[0]} label={LANE_LOOKS[row[0]].title}>
          {row
            .toReversed()
            .flatMap((lane) => lanes.spans.filter((span) => span.lane === lane))
            .map((span, index) => (
              <LaneSpan
                // biome-ignore lint/suspicious/noArrayIndexKey: several can start at one step
                key={index}
                from={x(span.fromStep, span.fromTime, 0.5) - 2}
                to={x(span.toStep, span.toTime, span.ending === 'committed' ? 0.5 : 1)}
                tone={span.ending === 'lost' ? 'danger' : LANE_LOOKS[span.lane].tone}
                title={titleOf(span)}
                onClick={() => onPick(span.fromStep)}
              >
                {visibleText(span.label)}
              </LaneSpan>
            ))}
        </Lane>
      ))}
    </>
  );
});

export function SessionGuardLanes({ session, scale }: LaneProps): ReactNode {
  const { data } = usePacedCall('guards.lanes', { id: session.id, ...stepsToAsk(scale) });
  return data ? <GuardTracks lanes={data} scale={scale} onPick={setStep} /> : null;
}
