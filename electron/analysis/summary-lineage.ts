import type { SummaryNode } from '../../shared/api/calls/tree';
import { isRange, toEntries } from '../../shared/model/window';
import { Holdings } from './holdings';
import type { SessionView } from './session-view';
import { Phrase } from './trace/phrase';

const PREVIEW_LENGTH = 240;

/** A session's compactions as a tree: each is over the messages and summaries that it put out of the window. */
export function summaryLineage(view: SessionView, phrase: string): SummaryNode[] {
  const nodes = new Map<number, SummaryNode>();
  const sought = phrase.trim() ? new Phrase(phrase) : null;
  const compactions = view.compactions();
  const compactionSteps = new Set(compactions.map(({ step }) => step));
  for (const { step, kind, summaryState } of compactions) {
    // Pruning replaces no message by a summary.
    if (kind === 'micro') continue;
    const { before, after } = view.compactionWindows(step);
    const kept = new Set(new Holdings(after).steps());
    const left = [...new Holdings(before).steps()].filter((one) => !kept.has(one)).sort((a, b) => a - b);
    const children = left.flatMap((one) => nodes.get(one) ?? []);
    const messages = toEntries(
      left.filter((one) => !compactionSteps.has(one)).map((one) => ({ step: one })),
    ).filter(isRange);
    const spans = [...messages, ...children.map((child) => child.span)];
    const text = view.summaryText(step);
    nodes.set(step, {
      step,
      kind,
      summaryState,
      preview: (text ?? '').slice(0, PREVIEW_LENGTH).replace(/\s+/g, ' ').toWellFormed(),
      level: children.reduce((level, child) => Math.max(level, child.level), 0) + 1,
      span: {
        from: spans.reduce((from, span) => Math.min(from, span.from), step),
        to: spans.reduce((to, span) => Math.max(to, span.to), spans.length > 0 ? 0 : step),
      },
      summaries: children.map((child) => child.step),
      messages,
      hasPhrase: sought && text !== null ? sought.isIn(text) : null,
    });
  }
  return [...nodes.values()];
}
