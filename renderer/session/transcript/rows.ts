import { isRange, type WindowEntry, type WindowItem } from '../../../shared/model/window';
import { lastAtOrBelow } from '../bisect';

/** The rows of a list, by index. A range of a million steps costs as little as one step. */
export interface Rows {
  count: number;
  at(index: number): WindowItem;
  /** The step's first row, or -1. */
  indexOf(step: number): number;
}

export function rowsOf(entries: WindowEntry[]): Rows {
  let count = 0;
  const placed = entries.map((entry) => {
    const start = count;
    count += isRange(entry) ? entry.to - entry.from + 1 : 1;
    return { entry, start };
  });
  return {
    count,
    at(index) {
      const place = placed[lastAtOrBelow(placed, index, ({ start }) => start)];
      if (!place) return { step: 0 };
      return isRange(place.entry) ? { step: place.entry.from + index - place.start } : place.entry;
    },
    indexOf(step) {
      for (const { entry, start } of placed) {
        if (!isRange(entry)) {
          if (entry.step === step) return start;
        } else if (entry.from <= step && step <= entry.to) return start + step - entry.from;
      }
      return -1;
    },
  };
}
