import { useVirtualizer, type VirtualItem } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useEffect, useLayoutEffect, useRef, useState } from 'react';
import {
  isReturning,
  keepPlace,
  type RowPlace,
  rowPlaceOf,
  ScrollArea,
  scrollTopOf,
  useLeftPlace,
  useVisit,
} from '../../ui';

/**
 * The scroll area holds only this many rows, and slides over the rest when scrolling pauses near its
 * edge. Browsers cap an element's height, and the virtualizer's work grows with its row count.
 */
const SLAB_ROWS = 4096;
const EDGE_ROWS = 512;
const ESTIMATED_ROW_PX = 44;
const REVEAL_MARGIN_PX = 40;

interface LongListProps {
  label: string;
  count: number;
  /** Must change identity when the rows do. */
  keyOf(index: number): string;
  /** The number by which a row is found again after Back or a reload. */
  idOf(index: number): number;
  /** -1 for a row that is not there. */
  indexOf(id: number): number;
  /** Told whether the reader has taken over the scrolling. */
  onAway(isAway: boolean): void;
  /** Brought into view whenever `revealToken` changes, and held there until the reader scrolls. */
  revealIndex: number;
  revealToken: string;
  /** The part of that row to show, which matters in one that is taller than the list. */
  revealRange: Range | null;
  /** The row to reveal moves by itself as the list grows: a reader who has scrolled away stays put. */
  following: boolean;
  children(index: number): ReactNode;
}

/** A `RowPlace` that outlasts a change of the rows. */
interface Place {
  id: number;
  offset: number;
}

function slabAround(index: number, count: number): number {
  return Math.max(0, Math.min(index - SLAB_ROWS / 2, count - SLAB_ROWS));
}

/** The least scrolling that shows a row, or its top where it is too tall; a far row is centred. */
function offsetShowing(
  row: Pick<VirtualItem, 'start' | 'end'>,
  { scrollTop, clientHeight }: HTMLElement,
): number {
  const highest = row.start - REVEAL_MARGIN_PX;
  const lowest = Math.min(highest, row.end + REVEAL_MARGIN_PX - clientHeight);
  const isFar = scrollTop > highest + clientHeight || scrollTop < lowest - clientHeight;
  return isFar ? (highest + lowest) / 2 : Math.max(lowest, Math.min(highest, scrollTop));
}

function extentOf(range: Range | null, element: HTMLElement): Pick<VirtualItem, 'start' | 'end'> | null {
  if (!range || range.collapsed) return null;
  const { top, height } = range.getBoundingClientRect();
  const start = top - element.getBoundingClientRect().top + element.scrollTop;
  return { start, end: start + height };
}

export function LongList(props: LongListProps): ReactNode {
  const { scroller, list, first, release, notePlace, onScrollEnd } = useSlab(props);
  return (
    <ScrollArea
      label={props.label}
      className="long-list"
      ref={scroller}
      onWheel={(event) => event.deltaY !== 0 && release()}
      onPointerDown={release}
      onKeyDown={(event) => ['PageUp', 'PageDown', ' ', 'Tab', 'Enter'].includes(event.key) && release()}
      keepsOwnPlace
      onScroll={notePlace}
      onScrollEnd={onScrollEnd}
    >
      <div style={{ position: 'relative', height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ key, index, start }) => (
          <div
            key={key}
            ref={list.measureElement}
            data-index={index}
            className="long-list-row"
            style={{ top: start }}
          >
            {props.children(first + index)}
          </div>
        ))}
      </div>
    </ScrollArea>
  );
}

interface Slab {
  scroller: React.RefObject<HTMLElement | null>;
  list: ReturnType<typeof useVirtualizer<HTMLElement, Element>>;
  first: number;
  /** The reader takes over the scrolling. */
  release(): void;
  notePlace(): void;
  onScrollEnd(): void;
}

function useSlab(props: LongListProps): Slab {
  const { label, count, keyOf, idOf, indexOf, onAway, revealIndex, revealToken, revealRange, following } =
    props;
  const scroller = useRef<HTMLElement>(null);
  const visit = useVisit(({ id }) => id);
  const left = useLeftPlace<Place>(label);
  const leftIndex = left ? indexOf(left.id) : -1;
  const leftAt = left && leftIndex >= 0 ? { index: leftIndex, offset: left.offset } : null;

  const [held, setHeld] = useState({ token: revealToken, visit, isHeld: !leftAt });
  if (held.token !== revealToken || held.visit !== visit || (leftAt && held.isHeld)) {
    const isAskedFor = held.token !== revealToken || (held.visit !== visit && isReturning());
    setHeld({ token: revealToken, visit, isHeld: !leftAt && (isAskedFor || held.isHeld) });
  }
  const isHeld = held.isHeld && revealIndex >= 0;
  useLayoutEffect(() => onAway(!held.isHeld), [onAway, held.isHeld]);

  const shownIndex = leftAt?.index ?? (isHeld ? revealIndex : null);
  const [wantedFirst, setFirst] = useState(() => slabAround(shownIndex ?? revealIndex, count));
  let first = Math.max(0, Math.min(wantedFirst, count - SLAB_ROWS));
  if (shownIndex !== null && (shownIndex < first || shownIndex >= first + SLAB_ROWS))
    first = slabAround(shownIndex, count);
  if (first !== wantedFirst) setFirst(first);

  const list = useVirtualizer({
    count: Math.min(count, SLAB_ROWS),
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => keyOf(first + index), [keyOf, first]),
    estimateSize: () => ESTIMATED_ROW_PX,
    overscan: 6,
    useFlushSync: false,
  });
  const anchor = useRef<RowPlace>(null);

  // Runs after every render, as rows change height while they load.
  useLayoutEffect(() => {
    const element = scroller.current;
    const kept = leftAt ?? anchor.current;
    anchor.current = null;
    const row = list.measurementsCache[(kept?.index ?? revealIndex) - first];
    if (!element || !row || !(kept || isHeld)) return;
    const before = element.scrollTop;
    const keptTop = kept && scrollTopOf(list, { ...kept, index: row.index });
    element.scrollTop = keptTop ?? offsetShowing(extentOf(revealRange, element) ?? row, element);
    // The browser reports the scroll only in the next frame, which would leave this one blank.
    if (Math.abs(element.scrollTop - before) >= 1) element.dispatchEvent(new Event('scroll'));
  });

  function notePlace(): void {
    const top = rowPlaceOf(list);
    if (!top || leftAt) return;
    const place: Place = { id: idOf(first + top.index), offset: top.offset };
    // Someone who follows the end comes back to the end, wherever that is by then.
    keepPlace(visit, label, following && isHeld ? undefined : place);
  }
  useEffect(notePlace);

  const hold = (isHeld: boolean): void =>
    setHeld((old) => (old.isHeld === isHeld ? old : { ...old, isHeld }));

  function slide(): void {
    const top = rowPlaceOf(list);
    if (!top || (top.index >= EDGE_ROWS && top.index <= SLAB_ROWS - EDGE_ROWS)) return;
    const index = first + top.index;
    if (slabAround(index, count) === first) return;
    anchor.current = { ...top, index };
    setFirst(slabAround(index, count));
  }

  function release(): void {
    const element = scroller.current;
    hold(false);
    // Against the edge nothing scrolls, so no end of a scroll would come.
    if (element && (element.scrollTop === 0 || isAtBottom(element))) slide();
  }

  function onScrollEnd(): void {
    const element = scroller.current;
    if (!element || isHeld || leftAt) return;
    if (following && isAtBottom(element) && first + SLAB_ROWS >= count) hold(true);
    else slide();
  }

  return { scroller, list, first, release, notePlace, onScrollEnd };
}

function isAtBottom({ scrollHeight, scrollTop, clientHeight }: HTMLElement): boolean {
  return scrollHeight - scrollTop - clientHeight < 2;
}
