import type { liveCalls } from '../../../shared/api/calls/live';
import { followedPaths, liveNews, liveSettings, unfollowPath } from '../../store/live';
import type { HandlersFor } from '../context';

export const liveHandlers: HandlersFor<typeof liveCalls> = {
  'live.status': (_, { store }) => ({
    settings: liveSettings.read(store),
    paths: followedPaths.read(store).opened.map(({ path }) => path),
    ...liveNews.read(store),
  }),
  'live.setSettings': ({ settings }, { store }) => liveSettings.write(store, settings),
  'live.unfollow': ({ path }, { store }) => unfollowPath(store, path),
};
