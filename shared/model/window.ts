/** Whole steps, both ends included. */
export interface StepRange {
  from: number;
  to: number;
}

/** One block of a step, for a compaction whose blocks lie apart in the window. */
export interface BlockEntry {
  step: number;
  block: number;
}

/** A step whose content was pruned: the model sees `stub` in its place. */
export interface StubEntry {
  step: number;
  stub: string;
}

/** A window is a list of these, in the order that the model read them. */
export type WindowEntry = StepRange | BlockEntry | StubEntry;

/** One row of a window: a whole step, one block of it, or its stub. */
export interface WindowItem {
  step: number;
  block?: number;
  stub?: string;
}

/** `excerpt` is where an incident file begins, if that is not the session's start. */
export type EpochReason = 'compaction' | 'prune' | 'rewind' | 'branch' | 'undo' | 'excerpt';

/** A run of steps over which the window only grows. */
export interface Epoch {
  firstStep: number;
  reason: EpochReason;
  carried: WindowEntry[];
  /** The first step that follows the carried entries; a compaction places itself among them. */
  appendsFrom: number;
}

export function isRange(entry: WindowEntry): entry is StepRange {
  return 'from' in entry;
}

/** The window after `step`, which must lie in `epoch`; a session starts without one. */
export function windowInEpoch(epoch: Epoch | null, step: number): WindowEntry[] {
  const from = epoch?.appendsFrom ?? 0;
  return mergeEntries([...(epoch?.carried ?? []), { from, to: step }]);
}

/** Joins neighbouring ranges and drops empty ones. */
export function mergeEntries(entries: Iterable<WindowEntry>): WindowEntry[] {
  const merged: WindowEntry[] = [];
  for (const entry of entries) {
    if (isRange(entry) && entry.to < entry.from) continue;
    const last = merged.at(-1);
    if (last && isRange(last) && isRange(entry) && last.to + 1 === entry.from) {
      merged[merged.length - 1] = { from: last.from, to: entry.to };
    } else {
      merged.push(entry);
    }
  }
  return merged;
}

export function* windowItems(entries: Iterable<WindowEntry>): Generator<WindowItem> {
  for (const entry of entries) {
    if (!isRange(entry)) yield entry;
    else for (let step = entry.from; step <= entry.to; step++) yield { step };
  }
}

export function toEntries(items: Iterable<WindowItem>): WindowEntry[] {
  return mergeEntries(Array.from(items, toEntry));
}

function toEntry({ step, block, stub }: WindowItem): WindowEntry {
  if (stub !== undefined) return { step, stub };
  return block === undefined ? { from: step, to: step } : { step, block };
}

/** The same window with some steps' content replaced by a stub. */
export function withStubs(entries: WindowEntry[], stubs: ReadonlyMap<number, string>): WindowEntry[] {
  return toEntries(
    Array.from(windowItems(entries), (item) => {
      const stub = stubs.get(item.step);
      return stub === undefined ? item : { step: item.step, stub };
    }),
  );
}

export function presenceIn(entries: WindowEntry[], step: number): 'present' | 'pruned' | 'absent' {
  const entry = entries.find((e) => (isRange(e) ? e.from <= step && step <= e.to : e.step === step));
  if (!entry) return 'absent';
  return 'stub' in entry ? 'pruned' : 'present';
}
