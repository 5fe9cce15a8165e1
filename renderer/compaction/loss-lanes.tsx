import type { ReactNode } from 'react';
import { HARM_LABELS } from '../../shared/model/diagnosis';
import { usePacedCall } from '../app/calls';
import type { LaneProps } from '../app/feature';
import { groupByPlace, stepsToAsk } from '../app/lane-groups';
import { openTab, useRoute } from '../app/router';
import { Lane, LaneSpan, plural, type Tone } from '../ui';
import { harmTone } from './harm-card';

/** Each costs a restyle whenever the range changes and comes to rest. */
const MAX_SPANS = 60;

interface Mark {
  step: number;
  tone: Tone;
  title: string;
}

export function LossLanes({ session: { id, compactionCount }, scale }: LaneProps): ReactNode {
  const { data } = usePacedCall('loss.marks', compactionCount > 0 ? { id, ...stepsToAsk(scale) } : null);
  const harms = data?.harms?.map((harm) => ({
    step: harm.step,
    tone: harmTone(harm),
    title: `${HARM_LABELS[harm.kind]} at step ${harm.step}. ${harm.message}`,
  }));
  const given = data?.given?.map(
    ({ step, items }): Mark => ({
      step,
      tone: 'success',
      title: `${plural(items, 'item')} given back at step ${step}`,
    }),
  );
  return (
    <>
      {harms && <MarkLane label="Harms" marks={harms} scale={scale} />}
      {given && <MarkLane label="Restored" marks={given} scale={scale} />}
    </>
  );
}

/** Where marks share a place, the first gives the colour and takes the click. */
function MarkLane({
  label,
  marks,
  scale,
}: Pick<LaneProps, 'scale'> & { label: string; marks: Mark[] }): ReactNode {
  const apart = groupByPlace(marks, scale);
  const groups = apart.length > MAX_SPANS ? groupByPlace(marks, scale, scale.width / MAX_SPANS) : apart;
  return (
    <Lane label={label}>
      {groups.map(([, group], index) => {
        const [{ step, tone, title }] = group;
        const xs = group.map((mark) => scale.xOfStep(mark.step));
        return (
          <LaneSpan
            // biome-ignore lint/suspicious/noArrayIndexKey: a zoom then moves the elements, and makes no new ones
            key={index}
            from={Math.min(...xs)}
            to={Math.max(...xs)}
            tone={tone}
            title={title}
            onClick={() =>
              openTab(null, { step, params: { ...useRoute.getState().params, inspect: 'step' } })
            }
          />
        );
      })}
    </Lane>
  );
}
