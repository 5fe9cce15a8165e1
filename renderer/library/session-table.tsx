import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp, ChevronDown, ChevronRight, Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import type { Session } from '../../shared/model/session';
import { call, refresh } from '../app/calls';
import { useHotkeys } from '../app/hotkeys';
import { contributions } from '../app/registry';
import { hrefOf, openSession, updateRoute, useRoute } from '../app/router';
import { SessionBadges } from '../session/session-badges';
import {
  Badge,
  Button,
  classes,
  clip,
  confirm,
  ErrorBoundary,
  plural,
  ScrollArea,
  sessionName,
  toastError,
} from '../ui';
import type { ListedSession } from './listing';

const ROW_PX = 34;
const HEADER_PX = 30;
const INDENT_PX = 18;

export interface Sort {
  by: string;
  descending: boolean;
  set(by: string, descending: boolean): void;
}

async function deleteSession(session: Session): Promise<void> {
  const loss =
    session.origin === 'imported' ? 'The agent’s own files stay as they are.' : 'This cannot be undone.';
  const message = `“${clip(sessionName(session), 80)}” and any subagents of it will be removed from Memscope’s store. ${loss}`;
  if (!(await confirm({ title: 'Delete this session?', message, action: 'Delete', danger: true }))) return;
  await call('library.delete', { id: session.id }).then(() => refresh(), toastError);
}

function open({ id }: Session): void {
  updateRoute({ selection: id });
  openSession(id);
}

interface SessionTableProps {
  rows: ListedSession[];
  sort: Sort;
  onToggle(id: string): void;
}

/** The index of the row that the keyboard is on, which is the first until another is chosen. */
function useActiveRow({ rows, onToggle }: SessionTableProps): number {
  const selection = useRoute((route) => route.selection);
  const index = Math.max(
    0,
    rows.findIndex(({ session }) => session.id === selection),
  );
  const row = rows[index];
  const move = (by: number) => (): void =>
    updateRoute({ selection: rows[index + by]?.session.id ?? selection });
  useHotkeys('Library', [
    { keys: 'ArrowUp', label: 'Previous session', run: move(-1) },
    { keys: 'ArrowDown', label: 'Next session', run: move(1) },
    {
      keys: ['ArrowRight', 'ArrowLeft'],
      label: 'Show or hide subagents',
      run: () => row && onToggle(row.session.id),
    },
    { keys: 'Enter', label: 'Open', run: () => row && open(row.session) },
    { keys: 'Delete', label: 'Delete', run: () => row && void deleteSession(row.session) },
  ]);
  return index;
}

export function SessionTable(props: SessionTableProps): ReactNode {
  const { rows, sort, onToggle } = props;
  const columns = contributions('libraryColumns');
  const scroller = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    paddingStart: HEADER_PX,
    scrollPaddingStart: HEADER_PX,
    overscan: 8,
  });
  const active = useActiveRow(props);
  // Rows that arrive during an import shift the active one, and must not scroll the list.
  const view = useRoute(({ selection, params }) => JSON.stringify([selection, params]));
  const reveal = useEffectEvent((_view: string) => list.scrollToIndex(active));
  useEffect(() => reveal(view), [view]);
  const style = {
    height: list.getTotalSize(),
    '--columns': `minmax(220px, 1fr) ${columns.map(({ width }) => `${width}px`).join(' ')} 36px`,
    minWidth: columns.reduce((sum, { width }) => sum + width, 256),
  };
  return (
    <ScrollArea label="Session list" ref={scroller}>
      <table className="library" aria-label="Sessions" aria-rowcount={rows.length + 1} style={style}>
        <thead className="library-head">
          <tr className="library-row">
            <Heading id="title" title="Session" sort={sort} />
            {columns.map(({ id, title, align, useSortValue }) => (
              <Heading key={id} id={id} title={title} align={align} sort={useSortValue && sort} />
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
                  isActive={index === active}
                  onToggle={onToggle}
                />
              )
            );
          })}
        </tbody>
      </table>
    </ScrollArea>
  );
}

function Heading({
  id,
  title,
  align,
  sort,
}: {
  id: string;
  title: string;
  align?: 'end';
  sort?: Sort;
}): ReactNode {
  const isSorted = sort?.by === id;
  const Arrow = sort?.descending ? ArrowDown : ArrowUp;
  const startsDescending = align === 'end' || id === 'activity';
  return (
    <th
      scope="col"
      className={classes('library-cell', align && 'align-end')}
      aria-sort={isSorted ? (sort.descending ? 'descending' : 'ascending') : undefined}
    >
      {sort ? (
        <button
          type="button"
          className="library-sort"
          onClick={() => sort.set(id, isSorted ? !sort.descending : startsDescending)}
        >
          {title}
          {isSorted && <Arrow size={12} aria-hidden />}
        </button>
      ) : (
        title
      )}
    </th>
  );
}

type RowProps = ListedSession &
  Pick<SessionTableProps, 'onToggle'> & { index: number; top: number; isActive: boolean };

function Row({ session, depth, children, isOpen, index, top, isActive, onToggle }: RowProps): ReactNode {
  const name = sessionName(session);
  return (
    <tr
      className="library-row library-session"
      style={{ top }}
      aria-rowindex={index + 2}
      aria-current={isActive || undefined}
      onClick={(event) => !(event.target as Element).closest('a, button') && open(session)}
    >
      <td className="row library-name" style={{ paddingLeft: 6 + depth * INDENT_PX }}>
        <span className="library-fold">
          {children > 0 && (
            <Button
              small
              variant="ghost"
              className="button-icon"
              icon={isOpen ? ChevronDown : ChevronRight}
              aria-label="Subagents"
              aria-expanded={isOpen}
              onClick={() => onToggle(session.id)}
            />
          )}
        </span>
        <a
          className="truncate"
          title={name}
          href={hrefOf({ screen: 'session', sessionId: session.id })}
          onClick={() => updateRoute({ selection: session.id })}
        >
          {name}
        </a>
        <SessionBadges session={session} />
        {children > 0 && <Badge>{plural(children, 'subagent')}</Badge>}
      </td>
      {contributions('libraryColumns').map((column) => (
        <td key={column.id} className={classes('library-cell truncate', column.align && 'align-end')}>
          <ErrorBoundary compact>
            <column.component session={session} />
          </ErrorBoundary>
        </td>
      ))}
      <td>
        <Button
          small
          variant="ghost"
          className="button-icon library-delete"
          icon={Trash2}
          aria-label="Delete"
          title="Delete"
          onClick={() => void deleteSession(session)}
        />
      </td>
    </tr>
  );
}
