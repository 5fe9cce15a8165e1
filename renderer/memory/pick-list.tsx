import type { ReactNode } from 'react';
import { useHotkeys } from '../app/hotkeys';
import { updateRoute } from '../app/router';
import { VirtualList } from '../ui';

interface PickListProps<Row> {
  label: string;
  rows: Row[];
  /** What the route's selection holds for a row. */
  keyOf(row: Row): string;
  selected: string | undefined;
  children(row: Row): ReactNode;
}

/** The list at the left of a tab. Arrows move through it. */
export function PickList<Row>({ label, rows, keyOf, selected, children }: PickListProps<Row>): ReactNode {
  const index = rows.findIndex((row) => keyOf(row) === selected);
  const pick = (row: Row | undefined): void => {
    if (row) updateRoute({ selection: keyOf(row) });
  };
  useHotkeys(label, [
    { keys: ['ArrowDown', 'j'], label: 'Next', run: () => pick(rows[index + 1]) },
    { keys: ['ArrowUp', 'k'], label: 'Previous', run: () => pick(rows[index - 1]) },
  ]);
  return (
    <VirtualList label={label} rows={rows} rowHeight={52} activeIndex={index}>
      {(row, at) => (
        <button
          type="button"
          className="pickable memory-pick"
          aria-current={at === index}
          onClick={() => pick(row)}
        >
          {children(row)}
        </button>
      )}
    </VirtualList>
  );
}
