import type { ReactNode } from 'react';
import { TRACE_LABELS, type Trace, type TraceSpan, type TraceState } from '../../shared/model/trace';
import { useCall } from '../app/calls';
import type { LaneProps } from '../app/feature';
import { setStep, useParam } from '../app/router';
import { Lane, LaneSpan, LinkButton, lastPathPart, plural, SafeText } from '../ui';
import { TRACE_PARAM, TRACE_TONES } from './state';

const MAX_SPANS = 400;

export function TraceLane({ session, scale, step }: LaneProps): ReactNode {
  const [text] = useParam(TRACE_PARAM);
  const { data, error, isPlaceholderData } = useCall(
    'trace.phrase',
    text?.trim() ? { id: session.id, text } : null,
  );
  if (!text?.trim()) return null;
  const visible = data?.spans.filter(
    ({ fromStep, toStep }) => toStep >= scale.fromStep && fromStep <= scale.toStep,
  );
  const longest = visible
    ?.sort((a, b) => b.toStep - b.fromStep - (a.toStep - a.fromStep))
    .slice(0, MAX_SPANS);
  return (
    <>
      <Lane label="Trace">
        {longest?.map((span) => (
          <LaneSpan
            key={span.fromStep}
            from={scale.xOfStep(span.fromStep)}
            to={scale.xOfStep(span.toStep + 1)}
            tone={TRACE_TONES[span.state]}
            title={titleOf(span)}
            onClick={() => setStep(span.fromStep)}
          >
            {TRACE_LABELS[span.state]}
          </LaneSpan>
        ))}
      </Lane>
      <p className="trace-status truncate" role="status">
        {/* The search box has room only for the start of a path. */}
        {/^\/.+\.\w+$/.test(text) && <SafeText text={`${lastPathPart(text)}: `} />}
        {error?.message ?? (data && !isPlaceholderData ? <Story trace={data} step={step} /> : 'Tracing…')}
      </p>
    </>
  );
}

function titleOf({ fromStep, toStep, state, holder }: TraceSpan): string {
  return `Steps ${fromStep} to ${toStep}: ${TRACE_LABELS[state]}${holder ? `\n${holder.passage}` : ''}`;
}

function Jump({ to }: { to: number }): ReactNode {
  return <LinkButton onClick={() => setStep(to)}>step {to}</LinkButton>;
}

/** The drop that explains the cursor's state, or else the next one. */
function dropNear(spans: TraceSpan[], step: number): TraceSpan | undefined {
  const dropped = spans.filter(({ state }) => state === 'gone' || state === 'unknown');
  const drops = dropped.length > 0 ? dropped : spans.filter(({ state }, at) => at > 0 && state === 'summary');
  return drops.find(({ toStep }) => toStep >= step) ?? drops.at(-1);
}

const DROP_WORDS: Partial<Record<TraceState, string>> = {
  gone: 'Dropped at',
  unknown: 'Went behind an unreadable summary at',
  summary: 'Only in a summary from',
};

function Story({
  trace: { spans, occurrences, clearedAt, tree },
  step,
}: {
  trace: Trace;
  step: number;
}): ReactNode {
  const [first] = spans;
  if (!first) return 'The phrase does not occur in this session.';
  const drop = dropNear(spans, step);
  const cleared = clearedAt.findLast((at) => at <= step) ?? clearedAt[0];
  const inTree =
    tree.find(({ vanishedAt }) => vanishedAt === null) ??
    tree.toSorted((a, b) => (b.vanishedAt?.level ?? 0) - (a.vanishedAt?.level ?? 0))[0];
  return (
    <>
      In {plural(occurrences, 'step')}, first at <Jump to={first.fromStep} />.{' '}
      {cleared !== undefined && (
        <>
          Its output was cleared at <Jump to={cleared} />.{' '}
        </>
      )}
      {drop && (
        <>
          {DROP_WORDS[drop.state]} <Jump to={drop.fromStep} />.
        </>
      )}
      {!drop && cleared === undefined && 'Never dropped.'}
      {inTree?.vanishedAt &&
        ` In the summary tree it vanishes at level ${inTree.vanishedAt.level}, in node ${inTree.vanishedAt.node}.`}
      {inTree?.vanishedAt === null &&
        inTree.lastHeldBy &&
        ` The summary tree holds it up to its top node ${inTree.lastHeldBy}.`}
    </>
  );
}
