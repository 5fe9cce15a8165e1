/** What is stored of each session for the figures across sessions. */

export const CARRIED_KINDS = [
  'content',
  'tool',
  'file',
  'command',
  'server',
  'instructions',
  'skill',
] as const;
export type CarriedKind = (typeof CARRIED_KINDS)[number];

/** `definition` is a tool as it is described to the model, and `miss` a cause of cache misses. */
export const ITEM_KINDS = [...CARRIED_KINDS, 'definition', 'miss', 'harm'] as const;
export type ItemKind = (typeof ITEM_KINDS)[number];

export const MISS_CAUSES = ['idle', 'prefix', 'model', 'compaction'] as const;
export type MissCause = (typeof MISS_CAUSES)[number];

/** The `content` that a call's recorded size has beyond what its log shows. */
export const UNLOGGED = 'unlogged';
/** The `command` that stands for all programs that search. */
export const SEARCHES = 'grep, rg and find';

/** Sums over calls. Costs leave out the unpriced calls. */
const NO_SPENDING = {
  calls: 0,
  /** Calls to a model that has no list price. */
  unpricedCalls: 0,
  /** Responses for which the log has no usage. */
  unloggedCalls: 0,
  /** With those read from the cache and written to it. */
  inputTokens: 0,
  cachedTokens: 0,
  cacheWriteTokens: 0,
  outputTokens: 0,
  /** Of the input that was neither read from the cache nor written to it. */
  freshUsd: 0,
  cachedUsd: 0,
  cacheWriteUsd: 0,
  outputUsd: 0,
};
export type Spending = typeof NO_SPENDING;

export function noSpending(): Spending {
  return { ...NO_SPENDING };
}

export function addSpending(sum: Spending, more: Spending, times = 1): void {
  sum.calls += times * more.calls;
  sum.unpricedCalls += times * more.unpricedCalls;
  sum.unloggedCalls += times * more.unloggedCalls;
  sum.inputTokens += times * more.inputTokens;
  sum.cachedTokens += times * more.cachedTokens;
  sum.cacheWriteTokens += times * more.cacheWriteTokens;
  sum.outputTokens += times * more.outputTokens;
  sum.freshUsd += times * more.freshUsd;
  sum.cachedUsd += times * more.cachedUsd;
  sum.cacheWriteUsd += times * more.cacheWriteUsd;
  sum.outputUsd += times * more.outputUsd;
}

/** Null where there are calls, and none of them has a price. */
export function costOf(spent: Spending): number | null {
  if (spent.calls === spent.unpricedCalls && spent.calls + spent.unloggedCalls > 0) return null;
  return spent.freshUsd + spent.cachedUsd + spent.cacheWriteUsd + spent.outputUsd;
}

export interface ItemUsage {
  kind: ItemKind;
  name: string;
  /** For what is carried: its size times the calls that carried it. */
  tokens: number;
  costUsd: number | null;
  /** How often it came. For a definition or a server: how often it was called. */
  count: number;
  /** The tokens of its largest instance, which is at `step`. */
  size: number;
  step: number;
}

/** `correction` is the user's; `failure` comes from how a tool was called; `lost-rule` followed a compaction. */
export const MISHAP_KINDS = ['correction', 'failure', 'lost-rule'] as const;
export type MishapKind = (typeof MISHAP_KINDS)[number];

/** Something that may recur across sessions. */
export interface Mishap {
  kind: MishapKind;
  /** The same for the same mishap in any session. */
  topic: number;
  step: number;
  text: string;
  /** What would prevent it, as a line for an instruction file. */
  remedy: string | null;
  /** Of the call that had to answer it. */
  tokens: number;
  costUsd: number | null;
}

/** A compaction that did harm or had a cost. */
export interface BadCompaction {
  step: number;
  verdict: 'harmful' | 'costly';
  headline: string;
  /** Without re-reads. */
  sureHarms: number;
  wastedTokens: number;
}

/** One session on one day with one model: the unit by which figures are stored and filtered. */
export interface UsageSlice extends Spending {
  /** Local, as 2026-01-31. */
  day: string | null;
  model: string | null;
  step: number;
}

export interface MeasuredSlice extends UsageSlice {
  items: ItemUsage[];
  mishaps: Mishap[];
  compactions: BadCompaction[];
}

/** A session holds a call. Of all that hold it, the one with the lowest rank counts it. */
export type CallClaim = [call: number, rank: number];

export interface StoredSlice extends UsageSlice {
  key: number;
  session: number;
  project: string | null;
  agent: string;
  format: string;
  /** The id of the session, or of the one that it is a subagent of. */
  work: string;
  isDemo: boolean;
}

export type InSlice<Row> = Row & { slice: number };

/** The stored figures. `slices` are the keys of those to cover, or null for all. */
export interface UsageLibrary {
  slices(sessions: number[] | null): StoredSlice[];
  /** Summed by name, most tokens first, each with the place of its largest instance. */
  largest(kind: ItemKind, slices: number[] | null, limit: number): InSlice<ItemUsage>[];
  itemsNamed(kind: ItemKind, name: string): InSlice<ItemUsage>[];
  /** Those whose topic is in at least two sessions, of the `limit` topics that are in most. */
  recurring(slices: number[] | null, limit: number): InSlice<Mishap>[];
  worstCompactions(slices: number[] | null, limit: number): InSlice<BadCompaction>[];
  session(key: number): { id: string; title: string | null };
}
