import type { StepPreview } from '../../shared/api/calls/session';
import type { SummaryNode } from '../../shared/api/calls/tree';
import { blockText } from '../../shared/model/content';
import { isRange, type StepRange, type WindowEntry } from '../../shared/model/window';
import type { IcicleCell, Span } from './draw-icicle';
import type { Move } from './icicle';
import { PHRASE_LOOK } from './node-looks';

const summarySpan = ({ level, span }: SummaryNode): Span => ({
  row: level,
  from: span.from,
  to: span.to + 1,
});
const stepsSpan = ({ from, to }: StepRange): Span => ({ row: 0, from, to: to + 1 });
const rangeOf = (entry: WindowEntry): StepRange =>
  isRange(entry) ? entry : { from: entry.step, to: entry.step };
const holds = (ranges: StepRange[], step: number): boolean =>
  ranges.some(({ from, to }) => from <= step && step <= to);

export function spanOfStep(summaries: SummaryNode[], step: number): Span {
  const summary = summaries.find((node) => node.step === step);
  return summary ? summarySpan(summary) : stepsSpan({ from: step, to: step });
}

export function stepLabel({ blocks }: StepPreview): string {
  const block = blocks.find(({ kind }) => kind !== 'thinking') ?? blocks[0];
  return block ? blockText(block).slice(0, 200).replace(/\s+/g, ' ') : '';
}

/** The window as a cut: its messages along the bottom, and each of its summaries over what it replaced. */
export function lineageCut(summaries: SummaryNode[], window: WindowEntry[]): Span[] {
  const ranges = window.map(rangeOf);
  const shown = summaries.filter((node) => holds(ranges, node.step));
  return [...shown.map(summarySpan), ...ranges.map(stepsSpan)].sort((a, b) => a.from - b.from);
}

/** Each cell's key is a step. Without `steps`, messages are drawn as the runs that went together. */
export function lineageCells(
  summaries: SummaryNode[],
  window: WindowEntry[],
  steps: StepPreview[] | undefined,
): IcicleCell[] {
  const ranges = window.map(rangeOf);
  const look = (step: number): IcicleCell['look'] => (holds(ranges, step) ? 'solid' : 'faint');
  const nodes = summaries.map(
    (node): IcicleCell => ({
      ...summarySpan(node),
      key: String(node.step),
      label: `Summary at step ${node.step}  ${node.preview || `(${node.summaryState === 'none' ? 'none was written' : node.summaryState})`}`,
      color: node.hasPhrase ? PHRASE_LOOK.color : 'kind-summary',
      look: node.hasPhrase ? 'solid' : look(node.step),
    }),
  );
  const leaves = steps
    ? steps.map(
        (step): IcicleCell => ({
          ...stepsSpan({ from: step.step, to: step.step }),
          key: String(step.step),
          label: `${step.step}  ${stepLabel(step)}`,
          color: `kind-${step.blocks.at(-1)?.kind ?? 'unlogged'}`,
          look: look(step.step),
        }),
      )
    : [...summaries.flatMap((node) => node.messages), ...ranges].map(
        (range): IcicleCell => ({
          ...stepsSpan(range),
          key: String(range.from),
          label: `Steps ${range.from} to ${range.to}`,
          color: 'kind-system',
          look: look(range.from),
        }),
      );
  return [...nodes, ...leaves];
}

export function parentStep(summaries: SummaryNode[], step: number): number | undefined {
  return summaries.find((node) => node.summaries.includes(step) || holds(node.messages, step))?.step;
}

export function neighbourStep(summaries: SummaryNode[], step: number, move: Move): number | undefined {
  if (move === 'up') return parentStep(summaries, step);
  const place = summaries.findIndex((node) => node.step === step);
  const summary = summaries[place];
  if (move === 'down') return summary?.summaries[0] ?? summary?.messages[0]?.from;
  const offset = move === 'left' ? -1 : 1;
  if (summary) return summaries[place + offset]?.step;
  let next = step + offset;
  while (summaries.some((node) => node.step === next)) next += offset;
  return next;
}
