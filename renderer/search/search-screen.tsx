import { Search, SearchX, X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { SearchOverview } from '../../shared/api/calls/search';
import { FEW_UNINDEXED_STEPS, ROLES } from '../../shared/model/search';
import { useCall } from '../app/calls';
import { useHotkeys } from '../app/hotkeys';
import { setParam, updateRoute, useParam, useRoute } from '../app/router';
import {
  Button,
  EmptyState,
  ErrorState,
  formatCount,
  formatPercent,
  Loaded,
  Loading,
  Meter,
  plural,
  Spacer,
  sessionName,
  Toolbar,
  useSettled,
} from '../ui';
import { HitList } from './hit-list';
import { focusSearchInput } from './places';
import { SearchToolbar } from './search-toolbar';
import { useSearch } from './use-search';

export function SearchScreen(): ReactNode {
  const query = useCall('search.overview', {});
  const [typed] = useParam('q');
  const text = useSettled(typed?.trim() ?? '');
  useEffect(focusSearchInput, []);
  useHotkeys('Search', [{ keys: ['/', 'mod+f'], label: 'Edit the search', run: focusSearchInput }]);
  return (
    <>
      <SearchToolbar overview={query.data} />
      <Loaded query={query}>
        {(overview) =>
          text !== '' && overview.sessions > 0 ? (
            <Results text={text} overview={overview} />
          ) : (
            <Invitation overview={overview} />
          )
        }
      </Loaded>
    </>
  );
}

function Invitation({ overview }: { overview: SearchOverview }): ReactNode {
  if (overview.sessions === 0) {
    return (
      <EmptyState
        icon={Search}
        title="Nothing to search yet"
        action={<a href="#/library">Go to the Library</a>}
      >
        Open some logs, and their text can be searched here.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={Search}
      title={`Search ${plural(overview.sessions, 'session')}`}
      action={<Indexing {...overview} />}
    >
      Type words, an error message, or part of a path or a name. Letter case does not matter, and quotes and
      punctuation are text.
    </EmptyState>
  );
}

function Indexing({ steps, pendingSteps }: SearchOverview): ReactNode {
  if (pendingSteps <= FEW_UNINDEXED_STEPS) return null;
  return (
    <span className="row muted small number">
      Still indexing ({formatPercent(Math.min(0.99, 1 - pendingSteps / steps))}): searches are complete, but
      slower
      <Meter label="Indexing" value={steps - pendingSteps} max={steps} width={80} />
    </span>
  );
}

function SessionFilter({ id }: { id: string }): ReactNode {
  const session = useCall('session.overview', { id }).data?.session;
  return (
    <Button
      small
      icon={X}
      className="search-session"
      title="Search all sessions"
      onClick={() => setParam('session', null)}
    >
      <span className="truncate">Only in {session ? sessionName(session) : 'one session'}</span>
    </Button>
  );
}

function Results({ text, overview }: { text: string; overview: SearchOverview }): ReactNode {
  const { agent, project, role, tool, session, phrase } = useRoute((route) => route.params);
  const filters = { agent, project, role: ROLES.find((known) => known === role), tool, session };
  const input = { ...filters, text, phraseOnly: phrase !== undefined };
  const results = useSearch(input, overview);
  const { groups, hits, isSearching, error, showMore } = results;
  const sessions = new Set(groups.map((group) => group.session.id)).size;
  const isCut = showMore !== null || groups.some(({ more }) => more);
  const isFiltered = input.phraseOnly || Object.values(filters).some(Boolean);
  const count = isCut ? `${formatCount(hits)}+ steps` : plural(hits, 'step');
  return (
    <>
      <Toolbar className="search-status">
        <span className="muted small number" role="status">
          {isSearching ? 'Searching…' : `${count} in ${plural(sessions, 'session')}`}
        </span>
        {session && <SessionFilter id={session} />}
        <Spacer />
        <Indexing {...overview} />
      </Toolbar>
      {error ? (
        <ErrorState error={error} onRetry={results.retry} />
      ) : hits > 0 ? (
        <HitList key={JSON.stringify(input)} {...results} />
      ) : isSearching ? (
        <Loading label="Searching…" />
      ) : (
        <EmptyState
          icon={SearchX}
          title="Nothing matches"
          action={
            isFiltered && (
              <Button onClick={() => updateRoute({ params: { q: text } })}>Clear the filters</Button>
            )
          }
        >
          Every word has to be in one message. Quotes and operators are searched for as text.
        </EmptyState>
      )}
    </>
  );
}
