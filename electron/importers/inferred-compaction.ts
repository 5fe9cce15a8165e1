import { ROLE_OF_KIND } from '../../shared/model/content';
import type { SessionWriter, SourceRecord } from '../store/drafts';
import { type Held, type Placed, placedWindow, placeInCompaction, type WindowMatch } from './match-window';

/**
 * Records a history that was rewritten without a word on why. Losing or pruning part of the
 * conversation is a compaction; a changed system prompt or dropped reasoning is not.
 */
export function addRewrite(
  writer: SessionWriter,
  { placed, dropped }: WindowMatch,
  at: { record: SourceRecord; time: number | null },
): void {
  const lostTalk = dropped.some(isTalk);
  if (!lostTalk && !placed.some(({ pruned }) => pruned)) {
    if (dropped.length === 0 && placed.every(({ source }) => source)) return;
    const window = placedWindow(placed, (draft) => ({
      step: writer.addMessage({ ...at, role: ROLE_OF_KIND[draft.kind], blocks: [draft] }),
      block: 0,
      siblings: 1,
    }));
    writer.continueFrom(window, 'prune');
    return;
  }
  const { blocks, window } = placeInCompaction(writer, lostTalk ? withSummary(placed) : placed);
  writer.addCompaction({
    ...at,
    kind: lostTalk ? 'summary' : 'micro',
    inferred: true,
    summaryless: lostTalk && !blocks.some(({ kind }) => kind === 'summary'),
    blocks,
    window,
  });
}

/** Unless the log marks one, the first new text stands in for what was lost. */
function withSummary(placed: Placed[]): Placed[] {
  const fresh = placed.filter(({ source }) => !source);
  if (fresh.some(({ draft }) => draft.kind === 'summary')) return placed;
  const summary = fresh.find(({ draft }) => draft.kind === 'prompt' || draft.kind === 'reply');
  return placed.map((it) => (it === summary ? { ...it, draft: { ...it.draft, kind: 'summary' } } : it));
}

export function isTalk({ content }: Held): boolean {
  return content.kind !== 'system' && content.kind !== 'thinking';
}
