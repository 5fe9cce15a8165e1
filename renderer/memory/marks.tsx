import type { ReactNode } from 'react';
import { AUTHOR_LABELS, type MemoryMark } from '../../shared/model/memory';
import { useCall } from '../app/calls';
import type { LaneProps, SessionProps } from '../app/feature';
import { groupByPlace, groupTitle } from '../app/lane-groups';
import { setStep } from '../app/router';
import { Badge, CodeBlock, Lane, LaneSpan, oneLine, SafeText, Section, type Tone } from '../ui';

/** Where marks share a pixel, the first of these gives the colour. */
const TONES: Record<MemoryMark['outcome'], Tone> = {
  failed: 'danger',
  refused: 'danger',
  written: 'success',
  unanswered: 'warning',
  flushed: 'neutral',
};

function useMarks(id: string): MemoryMark[] {
  return useCall('memory.marks', { id }, { keepPrevious: false }).data ?? [];
}

function markLine({ step, title, author, content, reason }: MemoryMark): string {
  const detail = reason ?? content;
  return oneLine(`Step ${step}: ${title} (${AUTHOR_LABELS[author]})${detail ? `: ${detail}` : ''}`, 160);
}

export function MemoryLane({ session, scale }: LaneProps): ReactNode {
  const marks = useMarks(session.id);
  if (marks.length === 0) return null;
  return (
    <Lane label="Memory">
      {groupByPlace(marks, scale).map(([place, group]) => (
        <LaneSpan
          key={place}
          from={scale.xOfStep(group[0].step)}
          to={scale.xOfStep(group[0].step + 1) - 1}
          tone={
            Object.entries(TONES).find(([outcome]) => group.some((mark) => mark.outcome === outcome))?.[1]
          }
          title={groupTitle(group, markLine)}
          onClick={() => setStep(group[0].step)}
        />
      ))}
    </Lane>
  );
}

export function MemorySection({ session, step }: SessionProps): ReactNode {
  const marks = useMarks(session.id).filter((mark) => mark.step === step);
  if (marks.length === 0) return null;
  return (
    <Section
      title="Memory"
      aside={
        <a className="small" href="#/memory">
          All notes
        </a>
      }
    >
      {marks.map(({ outcome, title, author, content, reason }, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: marks are only ever added at the end
        <div key={at} className="stack memory-change">
          <div className="row">
            <Badge tone={TONES[outcome]}>{outcome}</Badge>
            <SafeText as="span" className="truncate" text={title} />
            <span className="muted small number">{AUTHOR_LABELS[author]}</span>
          </div>
          {content && <CodeBlock text={content} />}
          {reason && <SafeText as="span" className="field-error" text={reason} />}
        </div>
      ))}
    </Section>
  );
}
