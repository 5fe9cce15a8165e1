import type { Breakdown, Evidence, InsightFilters, InsightItem } from '../../../shared/model/insights';
import type { InSlice, ItemKind, ItemUsage, StoredSlice, UsageLibrary } from '../../../shared/model/usage';
import { isWanted } from '../session-filter';

/** One slice's part in a figure. */
export interface Part {
  slice: number;
  step: number;
  tokens: number;
  costUsd: number | null;
  /** Of several parts of one session, the largest gives the step. */
  size?: number;
  text?: string;
}

/** The stored figures that some filters leave. */
export class Scope {
  /** Whatever the filters are. */
  readonly all: StoredSlice[];
  readonly slices: StoredSlice[];
  /** Null for all that are stored. */
  readonly keys: number[] | null;
  private readonly byKey = new Map<number, StoredSlice>();

  /** `family` holds the keys of the sessions that the filter `session` stands for. */
  constructor(
    readonly library: UsageLibrary,
    filters: InsightFilters,
    family: number[] | null,
  ) {
    const stored = library.slices(family);
    // The demo is made up, so it gives way to the first real session.
    const real = stored.filter(({ isDemo }) => !isDemo);
    this.all = real.length > 0 ? real : stored;
    this.slices = this.all.filter((slice) => passes(slice, filters));
    for (const slice of this.slices) this.byKey.set(slice.key, slice);
    this.keys = family === null && this.slices.length === stored.length ? null : [...this.byKey.keys()];
  }

  slice(key: number): StoredSlice {
    return this.byKey.get(key) as StoredSlice;
  }

  largest(kind: ItemKind, limit: number): InsightItem[] {
    return this.library
      .largest(kind, this.keys, limit)
      .filter(({ tokens }) => tokens > 0 || kind === 'harm')
      .map(({ kind: _, slice, ...item }) => ({ ...item, ...this.placeOf(slice) }));
  }

  partsOf(kind: ItemKind, name: string): InSlice<ItemUsage>[] {
    return this.library.itemsNamed(kind, name).filter(({ slice }) => this.byKey.has(slice));
  }

  placeOf(slice: number): Pick<Evidence, 'session' | 'title'> {
    const { id, title } = this.library.session(this.slice(slice).session);
    return { session: id, title };
  }

  /** A subagent goes with its parent, so that one piece of work does not pass for several. */
  sessionsIn(parts: { slice: number }[]): number {
    return new Set(parts.map(({ slice }) => this.slice(slice).work)).size;
  }

  breakdown(parts: Part[], limit: number): Breakdown {
    const bySession = new Map<number, Part>();
    for (const part of parts) {
      const { session } = this.slice(part.slice);
      const known = bySession.get(session);
      const shown = known && (known.size ?? 0) >= (part.size ?? 0) ? known : part;
      bySession.set(session, known ? { ...shown, ...sumOf([known, part]) } : part);
    }
    const evidence = [...bySession.values()]
      .sort(dearestFirst)
      .slice(0, limit)
      .map(({ slice, step, tokens, costUsd, text }) => ({
        ...this.placeOf(slice),
        step,
        tokens,
        costUsd,
        text,
      }));
    return { sessions: bySession.size, evidence };
  }
}

type Amount = Pick<Part, 'tokens' | 'costUsd'>;

export function sumOf(parts: Amount[]): Amount {
  const sum: Amount = { tokens: 0, costUsd: null };
  for (const { tokens, costUsd } of parts) {
    sum.tokens += tokens;
    if (costUsd !== null) sum.costUsd = (sum.costUsd ?? 0) + costUsd;
  }
  return sum;
}

function dearestFirst(a: Amount, b: Amount): number {
  return (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.tokens - a.tokens;
}

function passes(slice: StoredSlice, filters: InsightFilters): boolean {
  const { since, until, model } = filters;
  const { day } = slice;
  return (
    (since === undefined || (day !== null && day >= since)) &&
    (until === undefined || (day !== null && day <= until)) &&
    (model === undefined || isModel(slice.model, model)) &&
    isWanted(slice, filters)
  );
}

/** A model goes by its name with or without the date of its release. */
function isModel(logged: string | null, wanted: string): boolean {
  const name = logged?.toLowerCase();
  return [name, name?.replace(/-\d{4}-?\d\d-?\d\d$/, '')].includes(wanted.toLowerCase());
}
