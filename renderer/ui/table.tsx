import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { classes } from './classes';

export interface Column<Row> {
  title: string;
  align?: 'end';
  width?: number | string;
  cell(row: Row): ReactNode;
  sort?: ColumnSort;
}

export interface ColumnSort {
  /** Null unless the table is sorted by this column. */
  direction: 'ascending' | 'descending' | null;
  onClick(): void;
}

type HeadingProps = Omit<Column<unknown>, 'cell'> & { className: string };

export function ColumnHeading({ title, align, width, sort, className }: HeadingProps): ReactNode {
  const Arrow = sort?.direction === 'descending' ? ArrowDown : ArrowUp;
  return (
    <th
      scope="col"
      className={classes(className, align && 'align-end')}
      style={{ width }}
      aria-sort={sort?.direction ?? undefined}
    >
      {sort ? (
        <button type="button" className="table-sort" onClick={sort.onClick}>
          {title}
          {sort.direction && <Arrow size={12} aria-hidden />}
        </button>
      ) : (
        title
      )}
    </th>
  );
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  /** All are rendered: for thousands, use `VirtualList`. */
  rows: readonly Row[];
  rowKey(row: Row, index: number): string | number;
  selectedKey?: string | number | null;
  onSelect?(row: Row): void;
}

export function Table<Row>({
  label,
  columns,
  rows,
  rowKey,
  selectedKey,
  onSelect,
}: TableProps<Row>): ReactNode {
  return (
    <table className="table" aria-label={label}>
      <thead>
        <tr>
          {columns.map((column) => (
            <ColumnHeading key={column.title} className="table-heading" {...column} />
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr
            key={rowKey(row, index)}
            className={onSelect && 'pickable'}
            aria-current={rowKey(row, index) === selectedKey || undefined}
            tabIndex={onSelect && 0}
            onClick={() => onSelect?.(row)}
            onKeyDown={(event) =>
              event.key === 'Enter' && event.target === event.currentTarget && onSelect?.(row)
            }
          >
            {columns.map(({ title, align, cell }) => (
              <td key={title} className={align && 'align-end'}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
