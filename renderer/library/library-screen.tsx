import { ChevronDown, FilePlus2, FlaskConical, FolderOpen, Radar, SearchX } from 'lucide-react';
import { type ReactNode, useDeferredValue, useMemo, useRef, useState } from 'react';
import type { Session } from '../../shared/model/session';
import { useCall } from '../app/calls';
import { useHotkeys } from '../app/hotkeys';
import { contributions } from '../app/registry';
import { updateRoute, useParam } from '../app/router';
import { chooseLogs, openDemo, showDialog } from '../open/opening';
import {
  Button,
  Checkbox,
  EmptyState,
  formatCount,
  Loaded,
  Menu,
  plural,
  SearchInput,
  Select,
  Spacer,
  sessionName,
  Toolbar,
} from '../ui';
import { listSessions, matchesWords, type SortValue, searchTextOf } from './listing';
import { SessionTable, type Sort } from './session-table';
import { Welcome } from './welcome';

const OPEN_MENU = [
  { id: 'folder', label: 'Open a folder…', icon: FolderOpen, run: () => void chooseLogs('folder') },
  { id: 'found', label: 'Find logs on this machine', icon: Radar, run: () => showDialog({ name: 'found' }) },
  { id: 'demo', label: 'Open the made-up demo', icon: FlaskConical, run: () => void openDemo() },
];

export function LibraryScreen(): ReactNode {
  const query = useCall('library.sessions', {});
  return (
    <Loaded query={query}>
      {(sessions) => (sessions.length === 0 ? <Welcome /> : <Sessions sessions={sessions} />)}
    </Loaded>
  );
}

function useMatcher(): ((session: Session) => boolean) | null {
  const search = useDeferredValue(useParam('q')[0]);
  const [agent] = useParam('agent');
  const [compacted] = useParam('compacted');
  return useMemo(() => {
    if (!search?.trim() && agent === null && compacted === null) return null;
    return (session: Session) =>
      (agent === null || session.agent === agent) &&
      (compacted === null || session.compactionCount > 0) &&
      matchesWords(searchTextOf(session), search ?? '');
  }, [search, agent, compacted]);
}

function useSort(): Sort & { sortValue: SortValue } {
  const [param, setParam] = useParam('sort');
  const descending = param?.startsWith('-') ?? true;
  const by = param?.replace(/^-/, '') ?? 'activity';
  const values = contributions('libraryColumns').map((column) => ({
    id: column.id,
    // biome-ignore lint/correctness/useHookAtTopLevel: the columns never change while the app runs
    value: column.useSortValue?.(),
  }));
  return {
    by,
    descending,
    sortValue: values.find(({ id }) => id === by)?.value ?? sessionName,
    set: (id, down) => setParam(`${down ? '-' : ''}${id}`),
  };
}

function Sessions({ sessions }: { sessions: Session[] }): ReactNode {
  const matches = useMatcher();
  const sort = useSort();
  const { sortValue, descending } = sort;
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set());
  const [lastMatches, setLastMatches] = useState(() => matches);
  if (lastMatches !== matches) {
    setLastMatches(() => matches);
    setOpened(new Set());
  }
  const rows = useMemo(
    () => listSessions(sessions, { matches, sortValue, descending, opened }),
    [sessions, matches, sortValue, descending, opened],
  );
  const matched = useMemo(() => matches && sessions.filter(matches).length, [sessions, matches]);
  const [order] = useParam('sort');
  const clearFilters = (): void => updateRoute({ params: order ? { sort: order } : {} });
  const toggle = (id: string): void =>
    setOpened(new Set(opened.has(id) ? [...opened].filter((other) => other !== id) : [...opened, id]));
  return (
    <>
      <LibraryToolbar sessions={sessions} matched={matched} />
      {rows.length > 0 ? (
        <SessionTable rows={rows} sort={sort} onToggle={toggle} />
      ) : (
        <EmptyState
          icon={SearchX}
          title="No session matches"
          action={<Button onClick={clearFilters}>Clear the filters</Button>}
        >
          The filter looks at titles, projects, agents, models and paths.
        </EmptyState>
      )}
    </>
  );
}

function LibraryToolbar({ sessions, matched }: { sessions: Session[]; matched: number | null }): ReactNode {
  const [search, setSearch] = useParam('q');
  const [agent, setAgent] = useParam('agent');
  const [compacted, setCompacted] = useParam('compacted');
  const agents = useMemo(() => [...new Set(sessions.map((session) => session.agent))].sort(), [sessions]);
  const filter = useRef<HTMLInputElement>(null);
  useHotkeys('Filter', [{ keys: '/', label: 'Filter the sessions', run: () => filter.current?.select() }]);
  return (
    <Toolbar className="library-toolbar">
      <h1>Library</h1>
      <SearchInput
        ref={filter}
        label="Filter sessions"
        value={search ?? ''}
        onChange={(event) => setSearch(event.target.value || null)}
        onKeyDown={(event) => ['ArrowDown', 'Enter'].includes(event.key) && event.currentTarget.blur()}
      />
      <Select
        aria-label="Agent"
        value={agent ?? ''}
        onChange={(event) => setAgent(event.target.value || null)}
      >
        <option value="">All agents</option>
        {agents.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
      <Checkbox
        label="Compacted"
        checked={compacted !== null}
        onChange={(event) => setCompacted(event.target.checked ? '1' : null)}
      />
      <Spacer />
      <span className="muted small number" role="status">
        {matched !== null && `${formatCount(matched)} of `}
        {plural(sessions.length, 'session')}
      </span>
      <Button variant="primary" icon={FilePlus2} onClick={() => void chooseLogs('files')}>
        Open logs…
      </Button>
      <Menu items={OPEN_MENU}>
        <Button className="button-icon" icon={ChevronDown} aria-label="More ways to open" />
      </Menu>
    </Toolbar>
  );
}
