import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronRight, Trash2 } from 'lucide-react';
import { memo, type ReactNode, useCallback, useEffect, useEffectEvent, useRef } from 'react';
import type { Session } from '../../shared/model/session';
import { contributions } from '../app/registry';
import { sessionHref, useRoute } from '../app/router';
import { SessionBadges } from '../session/session-badges';
import {
  Badge,
  ColumnHeading,
  type ColumnSort,
  classes,
  ErrorBoundary,
  isReturning,
  PlainIconButton,
  plural,
  ScrollArea,
  sessionName,
  useSize,
} from '../ui';
import { heirOf, type ListedSession } from './listing';
import { deleteRow, openRow, selectRow } from './row-actions';
import { useActiveRow } from './use-active-row';
import type { Sort } from './view';

const ROW_PX = 34;
const HEADER_PX = 30;
const INDENT_PX = 18;
const NAME_PX = 270;
const ACTIONS_PX = 36;

interface SessionTableProps {
  rows: ListedSession[];
  sort: Sort;
  onToggle(id: string): void;
}

/** A narrow list leaves out its last columns, and never scrolls sideways. */
function columnsThatFit(listWidth: number): number {
  let left = listWidth - NAME_PX - ACTIONS_PX;
  return contributions('libraryColumns').filter(({ width }) => {
    left -= width;
    return left >= 0;
  }).length;
}

export function SessionTable({ rows, sort, onToggle }: SessionTableProps): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const columnCount = columnsThatFit(useSize(scroller).width);
  const columns = contributions('libraryColumns').slice(0, columnCount);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    paddingStart: HEADER_PX,
    scrollPaddingStart: HEADER_PX,
    overscan: 8,
  });
  const rowsPerPage = (): number => Math.floor(((scroller.current?.clientHeight ?? 0) - HEADER_PX) / ROW_PX);
  const active = useActiveRow({ rows, scroller, rowsPerPage, onToggle });
  // Rows that arrive during an import shift the active one, and must not scroll the list.
  const view = useRoute(({ selection, params }) => JSON.stringify([selection, params]));
  const reveal = useEffectEvent((_view: string) => {
    if (!isReturning()) list.scrollToIndex(active);
  });
  useEffect(() => reveal(view), [view]);
  const onDelete = useCallback(
    (session: Session, index: number) => void deleteRow(session, heirOf(rows, index)),
    [rows],
  );
  const style = {
    height: list.getTotalSize(),
    '--columns': `minmax(0, 1fr) ${columns.map(({ width }) => `${width}px`).join(' ')} ${ACTIONS_PX}px`,
  };
  return (
    <ScrollArea label="Session list" className="library-list" ref={scroller}>
      <table className="library" aria-label="Sessions" aria-rowcount={rows.length + 1} style={style}>
        <thead className="library-head">
          <tr className="library-row">
            <ColumnHeading className="library-cell" title="Session" sort={sortBy(sort, 'title')} />
            {columns.map(({ id, title, align, useSortValue }) => (
              <ColumnHeading
                key={id}
                className="library-cell"
                title={title}
                align={align}
                sort={useSortValue && sortBy(sort, id, align)}
              />
            ))}
            <th scope="col">
              <span className="visually-hidden">Actions</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {list.getVirtualItems().map(({ index, start }) => {
            const row = rows[index];
            return (
              row && (
                <Row
                  key={row.session.id}
                  {...row}
                  index={index}
                  top={start}
                  columnCount={columnCount}
                  isActive={index === active}
                  onToggle={onToggle}
                  onDelete={onDelete}
                />
              )
            );
          })}
        </tbody>
      </table>
    </ScrollArea>
  );
}

function sortBy({ by, descending, set }: Sort, id: string, align?: 'end'): ColumnSort {
  if (by === id)
    return { direction: descending ? 'descending' : 'ascending', onClick: () => set(id, !descending) };
  const startsDescending = align === 'end' || ['activity', 'verdict', 'findings'].includes(id);
  return { direction: null, onClick: () => set(id, startsDescending) };
}

type RowProps = ListedSession &
  Pick<SessionTableProps, 'onToggle'> & {
    index: number;
    top: number;
    columnCount: number;
    isActive: boolean;
    onDelete(session: Session, index: number): void;
  };

const Row = memo(function Row({
  session,
  depth,
  children,
  isOpen,
  index,
  top,
  columnCount,
  isActive,
  onToggle,
  onDelete,
}: RowProps): ReactNode {
  const name = sessionName(session);
  return (
    <tr
      className="library-row pickable library-session"
      style={{ top }}
      aria-rowindex={index + 2}
      aria-current={isActive || undefined}
      onClick={(event) => !(event.target as Element).closest('a, button') && openRow(session)}
      onFocus={(event) => event.target.matches(':focus-visible') && selectRow(session)}
    >
      <td className="row library-name" style={{ paddingLeft: 6 + depth * INDENT_PX }}>
        <span className="library-fold">
          {children > 0 && (
            <PlainIconButton
              icon={isOpen ? ChevronDown : ChevronRight}
              label="Subagents"
              aria-expanded={isOpen}
              onClick={() => onToggle(session.id)}
            />
          )}
        </span>
        <a
          className="truncate"
          title={name}
          href={sessionHref(session.id)}
          onClick={() => selectRow(session)}
        >
          {name}
        </a>
        <SessionBadges session={session} />
        {children > 0 && <Badge>{plural(children, 'subagent')}</Badge>}
      </td>
      <Cells session={session} count={columnCount} />
      <td>
        <PlainIconButton
          className="library-delete"
          icon={Trash2}
          label="Delete"
          title="Delete"
          onClick={() => onDelete(session, index)}
        />
      </td>
    </tr>
  );
});

/** The costly part of a row, which the selection does not change. */
const Cells = memo(function Cells({ session, count }: { session: Session; count: number }): ReactNode {
  return contributions('libraryColumns')
    .slice(0, count)
    .map((column) => (
      <td key={column.id} className={classes('library-cell truncate', column.align && 'align-end')}>
        <ErrorBoundary compact>
          <column.component session={session} />
        </ErrorBoundary>
      </td>
    ));
});
