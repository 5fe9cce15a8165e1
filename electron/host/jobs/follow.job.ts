import { resolve } from 'node:path';
import { Follower, type FollowerOptions } from '../../importers/live/follower';
import { IMPORTERS } from '../../importers/registry';
import { followedPaths, liveNews, liveSettings } from '../../store/live';
import type { Store } from '../../store/store';
import type { Machine } from '../../support/machine';
import { isWithin } from '../../support/paths';
import type { JobDefinition } from '../context';

const NEWS_KEPT = 20;

type News = ReturnType<typeof liveNews.read>;

/** Follows the opened paths and the agents' folders until it is cancelled. */
export default {
  kind: 'follow',
  async run({ since }, { store, machine, signal }) {
    let news: News = { compactions: [], problems: [] };
    let saved = JSON.stringify(liveNews.read(store));
    const tell = (path: string, added: Partial<News>): void => {
      const others = news.problems.filter((problem) => problem.path !== path);
      news = {
        compactions: [...news.compactions, ...(added.compactions ?? [])].slice(-NEWS_KEPT),
        problems: [...others, ...(added.problems ?? [])].slice(-NEWS_KEPT),
      };
      if (JSON.stringify(news) === saved) return;
      liveNews.write(store, news);
      saved = JSON.stringify(news);
    };
    tell('', {});
    await new Follower(store, {
      signal,
      wanted: wantedPaths(store, machine, since),
      onUpdate: ({ path, compactions }) => tell(path, { compactions }),
      onProblem: (path, message) => tell(path, { problems: [{ path, message }] }),
    }).run();
  },
} satisfies JobDefinition<{ since: number }, void>;

/** The settings are read again only when somebody else has written to the store. */
function wantedPaths(store: Store, machine: Machine, startedAt: number): FollowerOptions['wanted'] {
  const usual = IMPORTERS.flatMap(({ usualPaths }) => usualPaths?.(machine) ?? []).map((path) =>
    resolve(path),
  );
  let version: number | null = null;
  let since = startedAt;
  let wanted: ReturnType<FollowerOptions['wanted']>;
  let isOn = true;
  return () => {
    if (version === store.dataVersion()) return wanted;
    version = store.dataVersion();
    const { opened } = followedPaths.read(store);
    const { agentFolders } = liveSettings.read(store);
    if (agentFolders && !isOn) since = Date.now();
    isOn = agentFolders;
    const others = isOn ? usual.filter((path) => !opened.some((it) => isWithin(path, it.path))) : [];
    const next = [...opened, ...others.map((path) => ({ path, since }))];
    if (JSON.stringify(next) !== JSON.stringify(wanted)) wanted = next;
    return wanted;
  };
}
