import type { searchCalls } from '../../../shared/api/calls/search';
import { findInSession } from '../../analysis/search/find';
import { searchSessions } from '../../analysis/search/search';
import { indexedTools, indexState } from '../../store/search-index';
import { listSessions } from '../../store/sessions';
import type { HandlersFor } from '../context';
import { reading } from './reading';

function distinct(values: (string | null)[]): string[] {
  return [...new Set(values)].filter((value) => value !== null).sort();
}

export const searchHandlers: HandlersFor<typeof searchCalls> = {
  'search.overview': (_, { store }) =>
    store.read(() => {
      const sessions = listSessions(store);
      return {
        ...indexState(store),
        sessions: sessions.length,
        agents: distinct(sessions.map(({ agent }) => agent)),
        projects: distinct(sessions.map(({ project }) => project)),
        tools: indexedTools(store),
      };
    }),
  'search.all': (request, { store }) => store.read(() => searchSessions(store, request)),
  'search.inSession': reading((reader, request) => findInSession(reader, request)),
};
