import { localDay } from '../../../../shared/model/local-day';
import { type ItemUsage, type MeasuredSlice, noSpending } from '../../../../shared/model/usage';

/** A live agent can give any time, and a later one has no day of four digits. */
const LAST_TIME = Date.UTC(9999, 0);

export type Instance = Pick<ItemUsage, 'kind' | 'name' | 'size' | 'step'>;

/** A slice as it is being filled. */
export class Slice {
  readonly figures: Omit<MeasuredSlice, 'items'>;
  private readonly items = new Map<string, ItemUsage>();

  constructor(day: string | null, model: string | null, step: number) {
    this.figures = { day, model, step, ...noSpending(), mishaps: [], compactions: [] };
  }

  add({ kind, name, size, step }: Instance, tokens: number, costUsd: number, count: number): void {
    const key = `${kind} ${name}`;
    const item = this.items.get(key) ?? { kind, name, tokens: 0, costUsd: 0, count: 0, size, step };
    this.items.set(key, item);
    item.tokens += tokens;
    item.costUsd = (item.costUsd ?? 0) + costUsd;
    item.count += count;
    if (size > item.size) Object.assign(item, { size, step });
  }

  finished(): MeasuredSlice {
    const items = [...this.items.values()];
    const isPriced = this.figures.calls > this.figures.unpricedCalls;
    return { ...this.figures, items: isPriced ? items : items.map((item) => ({ ...item, costUsd: null })) };
  }
}

export class Slices {
  private readonly slices = new Map<string, Slice>();

  get isEmpty(): boolean {
    return this.slices.size === 0;
  }

  at(time: number | null, model: string | null, step: number): Slice {
    const day = time === null || !(time >= 0 && time < LAST_TIME) ? null : localDay(time);
    const key = `${day} ${model}`;
    const slice = this.slices.get(key) ?? new Slice(day, model, step);
    this.slices.set(key, slice);
    return slice;
  }

  finished(): MeasuredSlice[] {
    return Array.from(this.slices.values(), (slice) => slice.finished());
  }
}
