import type { Virtualizer } from '@tanstack/react-virtual';

type List = Virtualizer<HTMLElement, Element>;

/**
 * The row at the top of a virtual list, and how much of it is scrolled out of sight. Pixels alone do not
 * find a place again, as the rows above it go back to their guessed heights.
 */
export interface RowPlace {
  index: number;
  offset: number;
}

export function rowPlaceOf(list: List): RowPlace | undefined {
  const scrollTop = list.scrollElement?.scrollTop ?? 0;
  const top = list.getVirtualItemForOffset(scrollTop);
  return top && { index: top.index, offset: scrollTop - top.start };
}

/** It stays within the row, which would otherwise never show, and never get its real height. */
export function scrollTopOf(list: List, { index, offset }: RowPlace): number | undefined {
  const row = list.measurementsCache[index];
  return row && row.start + Math.min(offset, row.size);
}
