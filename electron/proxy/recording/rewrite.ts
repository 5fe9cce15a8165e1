import { ROLE_OF_KIND } from '../../../shared/model/content';
import {
  asKept,
  type Held,
  identity,
  matchWindow,
  type Placed,
  placedWindow,
  placeInCompaction,
} from '../../importers/match-window';
import { draftText } from '../../wire/blocks';
import { commonPrefix, heldText, isSame, isWork, type Sent, type Turn } from './history';
import { isCalledSummary, shareOf } from './summaries';

/** Results that shrink by less were only reworded. */
const PRUNED_SHARE = 0.75;

type Rewriting = Turn & { held: Held[] };

/**
 * Records a request that does not simply extend the window: a compaction, a rewind, or a change that
 * loses nothing. Returns how many of its blocks are then in the window. The rest are new messages.
 */
export function addRewrite(rewriting: Rewriting): number {
  const { writer, state, time, held, sent } = rewriting;
  const announced = announcedSummary(rewriting);
  const same = Math.min(commonPrefix(held, sent), announced < 0 ? sent.length : announced);
  const rest = held.slice(same);
  const lastKept = lastKeptWork(rest, sent, same);
  const summaryAt = announced >= 0 ? announced : calledSummary(rewriting, same, lastKept);
  const placed = [
    ...held.slice(0, same).map(asKept),
    ...place(rewriting, same, Math.max(lastKept, summaryAt) + 1, summaryAt),
  ];
  keepFollowing(placed, held, sent);

  const kept = new Set(placed.map(({ source }) => source));
  const keptUpTo = held.findLastIndex((block) => kept.has(block) && isWork(block.content));
  const lost = rest.filter((block) => !kept.has(block));
  const lostEarlier = held.slice(same, Math.max(same, keptUpTo)).filter((block) => !kept.has(block));
  const hasCut =
    summaryAt >= 0 ? lost.some(({ content }) => content.kind !== 'system') : isCut(lostEarlier, placed);
  if (hasCut || hasPrunedResults(placed)) {
    const { blocks, window } = placeInCompaction(
      writer,
      hasCut && summaryAt < 0 ? withStandIn(placed) : placed,
    );
    writer.addCompaction({
      record: null,
      time,
      kind: hasCut ? 'summary' : 'micro',
      trigger: (summaryAt >= 0 && state.summary?.trigger) || null,
      recordedTokensBefore: null,
      inferred: announced < 0,
      summaryless: hasCut && !blocks.some(({ kind }) => kind === 'summary'),
      blocks,
      window,
    });
    if (hasCut) state.summary = undefined;
    return placed.length;
  }
  const window = placedWindow(placed, (draft) => {
    const blocks = [{ ...draft, uncounted: true }];
    return {
      step: writer.addMessage({ record: null, time, role: ROLE_OF_KIND[draft.kind], blocks }),
      block: 0,
      siblings: 1,
    };
  });
  const isReworded = sent.slice(placed.length).some(({ role }) => role === 'assistant');
  const wentBack = lost.some((block) => !lostEarlier.includes(block) && isTalk(block));
  writer.continueFrom(window, wentBack && !isReworded ? 'rewind' : 'prune');
  return placed.length;
}

function isTalk({ content }: Held): boolean {
  return isWork(content) || content.kind === 'prompt';
}

/** Where the request has a summary that its agent marks as one, or that we saw it being given. */
function announcedSummary({ writer, state, held, sent }: Rewriting): number {
  const isNew = (block: Sent): boolean => !held.some((each) => isSame(each, block));
  const marked = sent.findIndex((block) => block.draft.kind === 'summary' && isNew(block));
  const pending = state.summary;
  if (marked >= 0 || !pending) return marked;
  const shares = sent.map((block) => {
    const share = shareOf(pending, block);
    // A summary can be word for word the last one, or the reply to a turn that asked for it.
    const mayRepeat = share === 1 && pending.steps === writer.steps && block.draft.kind === 'summary';
    return share > 0 && (mayRepeat || isNew(block)) ? share : 0;
  });
  const best = shares.reduce((most, share) => Math.max(most, share), 0);
  return best > 0 ? shares.indexOf(best) : -1;
}

/** A summary stands before the messages that were kept, or else where the conversation used to begin. */
function calledSummary({ held, sent }: Rewriting, same: number, lastKept: number): number {
  if (!held.slice(same).some(({ content }) => isWork(content))) return -1;
  if (lastKept < 0 && held.slice(0, same).some(({ content }) => isWork(content))) return -1;
  const end = lastKept < 0 ? same + 2 : lastKept;
  return sent.findIndex(
    (block, at) =>
      at >= same && at < end && isCalledSummary(block) && !held.some((each) => isSame(each, block)),
  );
}

/** The last block of the request that is the model's earlier work, or a pruned copy of it. */
function lastKeptWork(rest: Held[], sent: Sent[], from: number): number {
  const keyOf = (block: Held['content'] | Sent['draft'], text: string): string =>
    identity(block, block.kind === 'tool-result' && block.callId ? '' : text);
  const work = new Set(
    rest.filter(({ content }) => isWork(content)).map((block) => keyOf(block.content, heldText(block))),
  );
  return sent.findLastIndex(
    ({ draft, text }, at) => at >= from && isWork(draft) && work.has(keyOf(draft, text)),
  );
}

function place({ writer, held, sent }: Rewriting, from: number, to: number, summaryAt: number): Placed[] {
  const rest = held.slice(from);
  const blocks = sent.slice(from, Math.max(from, to));
  const { placed } = matchWindow(
    writer,
    blocks.map(({ draft }) => draft),
    rest,
  );
  return placed.map(({ draft, source, pruned }, at): Placed => {
    const block = blocks[at] as Sent;
    if (from + at === summaryAt) return { draft: { ...draft, kind: 'summary' }, source: null, pruned: false };
    if (draft.kind === 'summary')
      return { draft, source: rest.find((each) => isSame(each, block)) ?? null, pruned };
    // A call is matched by its id, and can have lost its arguments.
    return { draft, source: source && (pruned || isSame(source, block)) ? source : null, pruned };
  });
}

/** What followed the last kept block, such as a prompt that is being tried again, is not new either. */
function keepFollowing(placed: Placed[], held: Held[], sent: Sent[]): void {
  const kept = new Set(placed.map(({ source }) => source));
  for (let at = held.findLastIndex((block) => kept.has(block)) + 1; at < held.length; at++) {
    const [block, next] = [held[at] as Held, sent[placed.length]];
    if (!next || !isSame(block, next)) return;
    placed.push(asKept(block));
  }
}

/** Work that is gone from before what was kept, and was not just put in other words. */
function isCut(lostEarlier: Held[], placed: Placed[]): boolean {
  const reworded = placed.filter(({ source, draft }) => !source && isWork(draft));
  const size = (texts: string[]): number => texts.reduce((sum, text) => sum + text.length, 0);
  const lost = lostEarlier.filter(({ content }) => isWork(content));
  if (lost.length === 0) return false;
  return (
    lost.length > reworded.length ||
    size(reworded.map(({ draft }) => draftText(draft))) < PRUNED_SHARE * size(lost.map(heldText))
  );
}

function hasPrunedResults(placed: Placed[]): boolean {
  let [before, after] = [0, 0];
  for (const { draft, source, pruned } of placed) {
    if (!pruned || !source) continue;
    before += heldText(source).length;
    after += draftText(draft).length;
  }
  return after < before * PRUNED_SHARE;
}

/** New words in the place of what was cut are its summary, whatever they call themselves. */
function withStandIn(placed: Placed[]): Placed[] {
  const standIn = placed.find(({ source, draft }) => !source && draft.kind === 'prompt');
  return placed.map((it) => (it === standIn ? { ...it, draft: { ...it.draft, kind: 'summary' } } : it));
}
