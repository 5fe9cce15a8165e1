import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { ScrollArea } from './layout';
import { type RowPlace, rowPlaceOf, scrollTopOf } from './row-place';
import { keepPlace, useLeftPlace, useVisit } from './visit';

interface VirtualListProps<Row> {
  label: string;
  rows: readonly Row[];
  /** A guess: each row is measured once it shows. */
  rowHeight: number;
  /** Scrolled into view whenever it changes. */
  activeIndex?: number;
  /** Where that row is put, if it is out of view; by default, at the nearest edge. */
  align?: 'center';
  children(row: Row, index: number): ReactNode;
}

/** Fills its pane, and renders only the rows in view. Back and a reload find the same row at its top. */
export function VirtualList<Row>({
  label,
  rows,
  rowHeight,
  activeIndex = -1,
  align,
  children,
}: VirtualListProps<Row>): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  const visit = useVisit(({ id }) => id);
  const left = useLeftPlace<RowPlace>(label);
  // Both run after every render, as rows change height while they load.
  useLayoutEffect(() => {
    const scrollTop = left && scrollTopOf(list, left);
    if (scroller.current && scrollTop !== undefined) scroller.current.scrollTop = scrollTop;
  });
  useEffect(notePlace);
  function notePlace(): void {
    if (!left) keepPlace(visit, label, rowPlaceOf(list));
  }

  const reveal = useEffectEvent((index: number) => {
    if (index < 0 || left) return;
    const { startIndex = 0, endIndex = 0 } = list.range ?? {};
    const isInView = startIndex < index && index < endIndex;
    list.scrollToIndex(index, { align: isInView ? 'auto' : align });
  });
  useEffect(() => reveal(activeIndex), [activeIndex]);
  return (
    <ScrollArea label={label} ref={scroller} keepsOwnPlace onScroll={notePlace}>
      <div style={{ position: 'relative', height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            ref={list.measureElement}
            data-index={index}
            style={{ position: 'absolute', top: start, width: '100%' }}
          >
            {children(rows[index] as Row, index)}
          </div>
        ))}
      </div>
    </ScrollArea>
  );
}
