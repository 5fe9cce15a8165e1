import type { RefObject } from 'react';
import { useHotkeys } from '../app/hotkeys';
import { useRoute } from '../app/router';
import { heirOf, type ListedSession } from './listing';
import { deleteRow, openRow, selectRow } from './row-actions';

interface Table {
  rows: ListedSession[];
  scroller: RefObject<HTMLElement | null>;
  rowsPerPage(): number;
  onToggle(id: string): void;
}

/** The index of the row that the keyboard is on, which is the first until another is chosen. */
export function useActiveRow({ rows, scroller, rowsPerPage, onToggle }: Table): number {
  const selection = useRoute((route) => route.selection);
  const index = Math.max(
    0,
    rows.findIndex(({ session }) => session.id === selection),
  );
  const row = rows[index];
  function moveTo(to: number): void {
    selectRow(rows[Math.max(0, Math.min(to, rows.length - 1))]?.session);
    // Or Enter would go to the heading or link that was last clicked.
    scroller.current?.focus();
  }
  function fold(isOpen: boolean): void {
    if (row && row.children > 0 && row.isOpen !== isOpen) onToggle(row.session.id);
  }
  useHotkeys('Library', [
    { keys: 'ArrowUp', label: 'Previous session', run: () => moveTo(index - 1) },
    { keys: 'ArrowDown', label: 'Next session', run: () => moveTo(index + 1) },
    { keys: 'PageUp', label: 'A page up', run: () => moveTo(index - rowsPerPage()) },
    { keys: 'PageDown', label: 'A page down', run: () => moveTo(index + rowsPerPage()) },
    { keys: 'Home', label: 'First session', run: () => moveTo(0) },
    { keys: 'End', label: 'Last session', run: () => moveTo(rows.length - 1) },
    { keys: 'ArrowRight', label: 'Show subagents', run: () => fold(true) },
    { keys: 'ArrowLeft', label: 'Hide subagents', run: () => fold(false) },
    { keys: 'Enter', label: 'Open', run: () => row && openRow(row.session) },
    { keys: 'Delete', label: 'Delete', run: () => row && void deleteRow(row.session, heirOf(rows, index)) },
  ]);
  return index;
}
