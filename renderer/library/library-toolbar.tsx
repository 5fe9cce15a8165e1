import { ChevronDown, FilePlus2, FlaskConical, FolderOpen, Radar } from 'lucide-react';
import { type ReactNode, useMemo, useRef } from 'react';
import type { Session } from '../../shared/model/session';
import { useHotkeys } from '../app/hotkeys';
import { chooseLogs, openDemo, showDialog } from '../open/opening';
import {
  Button,
  DateFilter,
  FilterSelect,
  formatCount,
  leavesForResults,
  Menu,
  plural,
  SearchInput,
  Toolbar,
} from '../ui';
import { useDayRange, useViewParam } from './view';

const OPEN_MENU = [
  { id: 'folder', label: 'Open a folder…', icon: FolderOpen, run: () => void chooseLogs('folder') },
  { id: 'found', label: 'Find logs on this machine', icon: Radar, run: () => showDialog({ name: 'found' }) },
  { id: 'demo', label: 'Open the made-up demo', icon: FlaskConical, run: () => void openDemo() },
];

export function LibraryToolbar({
  sessions,
  matched,
}: {
  sessions: Session[];
  matched: number | null;
}): ReactNode {
  const [search, setSearch] = useViewParam('q');
  const [agent, setAgent] = useViewParam('agent');
  const [range, setRange] = useDayRange();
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
        onChange={(value) => setSearch(value || null)}
        onKeyDown={(event) => leavesForResults(event) && event.currentTarget.blur()}
      />
      <FilterSelect label="Agent" value={agent} values={agents} onChange={setAgent} />
      <DateFilter value={range} onChange={setRange} />
      <span className="row library-actions">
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
      </span>
    </Toolbar>
  );
}
