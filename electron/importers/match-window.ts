import type { Block, BlockTraits } from '../../shared/model/content';
import { toEntries, type WindowEntry, type WindowItem, windowItems } from '../../shared/model/window';
import type { SessionWriter } from '../store/drafts';
import { append } from '../support/lists';
import { type BlockDraft, draftText } from '../wire/blocks';

/** A block in the window, as the model sees it now. */
export interface Held {
  step: number;
  block: number;
  /** How many blocks its step has. */
  siblings: number;
  content: Block;
  stub?: string;
}

/** One block of a rewritten history: a copy of something held, that thing pruned, or new. */
export interface Placed {
  draft: BlockDraft;
  source: Held | null;
  pruned: boolean;
}

export interface WindowMatch {
  placed: Placed[];
  /** What the window held and the rewritten history lacks. */
  dropped: Held[];
}

/**
 * Several agents log a compaction as a copy of the whole new history, without ids. This finds the
 * steps that it copies, so that they count as kept and not as lost and said again.
 */
export function matchWindow(
  writer: SessionWriter,
  history: BlockDraft[],
  held: Held[] = heldBlocks(writer),
): WindowMatch {
  // Most of a window is results that the history has dropped, and their texts need not be read.
  const sorts = new Set(history.map((draft) => identity(draft, '')));
  const copies = new Map<string, number[]>();
  const results = new Map<string, number[]>();
  held.forEach(({ content, stub, siblings }, position) => {
    if (sorts.has(identity(content, ''))) append(copies, identity(content, stub ?? content.text), position);
    const callId = siblings === 1 && resultId(content);
    if (callId) append(results, callId, position);
  });
  const used = new Set<number>();
  let following = held.length;

  // From the end, since a text that was said twice is most likely kept in its later place.
  const take = (positions: number[] = []): Held | null => {
    const position =
      positions.findLast((at) => at < following && !used.has(at)) ??
      positions.findLast((at) => !used.has(at));
    if (position === undefined) return null;
    used.add(position);
    following = position;
    return held[position] ?? null;
  };
  const placed = history.toReversed().map((draft): Placed => {
    // Two encrypted summaries cannot be told apart, and each compaction writes a new one.
    if (draft.kind === 'summary' && draft.unreadable) return asNew(draft);
    const copied = take(copies.get(identity(draft, draftText(draft))));
    const source = copied ?? take(results.get(resultId(draft) || ''));
    return { draft, source, pruned: source !== copied };
  });
  return { placed: placed.reverse(), dropped: held.filter((_, position) => !used.has(position)) };
}

/** The window that `placed` describes, with what is new in it as the blocks of the next step. */
export function placeInCompaction(
  writer: SessionWriter,
  placed: Placed[],
): { blocks: BlockDraft[]; window: WindowEntry[] } {
  const blocks = placed.filter(({ source }) => !source).map(({ draft }) => ({ ...draft, uncounted: true }));
  let next = 0;
  const window = placedWindow(placed, () => ({ step: writer.steps, block: next++, siblings: blocks.length }));
  return { blocks, window };
}

type Position = Pick<Held, 'step' | 'block' | 'siblings' | 'stub'>;

/** `locate` says where each new block is stored. */
export function placedWindow(placed: Placed[], locate: (draft: BlockDraft) => Position): WindowEntry[] {
  const positions = placed.map(({ draft, source, pruned }): Position => {
    if (!source) return locate(draft);
    return pruned ? { ...source, stub: draftText(draft) } : source;
  });
  return windowOf(positions);
}

/** Names a step as a whole wherever all its blocks stand together. */
export function windowOf(positions: Position[]): WindowEntry[] {
  const items: WindowItem[] = [];
  let covered = 0;
  positions.forEach(({ step, block, siblings, stub }, index) => {
    if (index < covered) return;
    const run = block === 0 ? positions.slice(index, index + siblings) : [];
    const whole = run.length === siblings && run.every((it, at) => it.step === step && it.block === at);
    if (stub !== undefined) items.push({ step, stub });
    else if (!whole) items.push({ step, block });
    else {
      items.push({ step });
      covered = index + siblings;
    }
  });
  return toEntries(items);
}

export function asKept(source: Held): Placed {
  return { draft: { kind: source.content.kind, pieces: [] }, source, pruned: false };
}

export function asNew(draft: BlockDraft): Placed {
  return { draft, source: null, pruned: false };
}

export function heldBlocks(writer: SessionWriter, window: WindowEntry[] = writer.window()): Held[] {
  const held: Held[] = [];
  for (const { step, block: only, stub } of windowItems(window)) {
    const { blocks, sent } = writer.readStep(step);
    if (!sent) continue;
    blocks.forEach((content, block) => {
      const shown = stub === undefined ? (only ?? block) === block : block === 0;
      if (shown) held.push({ step, block, siblings: blocks.length, content, stub });
    });
  }
  return held;
}

/** A copy does not say whether its text was a prompt, injected or a summary, so those are alike. */
export function identity({ kind, callId, tool }: BlockTraits, text: string): string {
  switch (kind) {
    case 'tool-call':
      return `call ${tool} ${callId ?? text}`;
    case 'tool-result':
      return `result ${callId} ${text}`;
    case 'reply':
    case 'thinking':
      return `${kind} ${text}`;
    default:
      return `input ${text}`;
  }
}

function resultId({ kind, callId }: BlockTraits): string | false {
  return kind === 'tool-result' && (callId ?? false);
}
