import type { SearchFilters } from '../../../shared/api/calls/search';
import { ROLE_OF_KIND, type Role } from '../../../shared/model/content';
import { MemscopeError } from '../../../shared/model/errors';
import { isoTime } from '../../../shared/model/iso-time';
import {
  joinGroups,
  type SearchCursor,
  type SearchHit,
  type SearchPage,
  type SessionHits,
} from '../../../shared/model/search';
import { requireSession } from '../../store/sessions';
import type { HostContext } from '../context';
import searchIndexJob from '../jobs/search-index.job';
import { callLocal } from '../local';

type ReportedHit = Omit<SearchHit, 'time'> &
  Pick<SessionHits['session'], 'title' | 'agent' | 'project'> & {
    time: string | null;
    role: Role;
    exact: boolean;
  };

export interface SearchReport {
  hits: ReportedHit[];
  more: boolean;
}

export interface SearchOptions extends SearchFilters {
  phrase?: boolean;
  limit: number;
}

const PAGE_HITS = 1000;
/** The rest is left to an app that writes to the same store. */
const INDEXING_SHARE = 0.85;

/** A whole search at once, where a screen asks page by page. */
export async function searchReport(
  context: HostContext,
  text: string,
  options: SearchOptions,
  warn: (message: string) => void,
): Promise<SearchReport> {
  if (options.session !== undefined) requireSession(context.store, options.session);
  await updateIndex(context, warn);
  const { groups, more } = await collect(context, text, options);
  const hits = groups.flatMap(({ session: { title, agent, project }, exact, hits }) =>
    hits.map((hit) => ({
      ...hit,
      time: isoTime(hit.time),
      role: ROLE_OF_KIND[hit.kind],
      title,
      agent,
      project,
      exact,
    })),
  );
  return { hits, more };
}

/** A store that is full or busy can still be searched, only more slowly. */
async function updateIndex({ jobs }: HostContext, warn: (message: string) => void): Promise<void> {
  const { state, error } = await jobs.settled(
    jobs.start(searchIndexJob, { share: INDEXING_SHARE }, { label: 'Indexing' }),
  );
  if (state === 'cancelled') throw new MemscopeError('cancelled', 'Indexing was cancelled.');
  if (error) warn(`the search index was not updated: ${error.message}`);
}

async function collect(
  context: HostContext,
  text: string,
  { phrase = false, limit, ...filters }: SearchOptions,
): Promise<{ groups: SessionHits[]; more: boolean }> {
  let groups: SessionHits[] = [];
  // One more than is wanted tells whether there are more.
  let left = (limit || Number.POSITIVE_INFINITY) + 1;
  let after: SearchCursor | null = null;
  do {
    const request = { ...filters, text, phraseOnly: phrase, limit: Math.min(left, PAGE_HITS) };
    const page: SearchPage = await callLocal(context, 'search.all', { ...request, after });
    groups = joinGroups([...groups, ...page.groups]);
    for (const { hits } of page.groups) left -= hits.length;
    after = page.next;
  } while (after && left > 0);
  if (left === 0) groups.at(-1)?.hits.pop();
  return { groups, more: left === 0 };
}
