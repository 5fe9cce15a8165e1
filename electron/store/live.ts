import { z } from 'zod';
import { type LiveCompaction, liveSettingsSchema } from '../../shared/model/live';
import { isWithin } from '../support/paths';
import { preference } from './preferences';
import type { Store } from './store';

const MAX_OPENED = 200;

export const liveSettings = preference('live', liveSettingsSchema);

export const followedPaths = preference(
  'followed-paths',
  z.object({
    /** The latest first. `since` is when it was opened. */
    opened: z.array(z.object({ path: z.string(), since: z.number() })).default([]),
  }),
);

/** Written by the follower for the pages, which learn of it as of any change to the store. */
export const liveNews = preference(
  'live-news',
  z.object({
    compactions: z.array(z.object({ sessionId: z.string(), step: z.number() })).default([]),
    problems: z.array(z.object({ path: z.string(), message: z.string() })).default([]),
  }),
);

export function followPaths(store: Store, paths: string[], since: number): void {
  store.write(() => {
    const before = followedPaths.read(store);
    const isNew = (path: string): boolean => !before.opened.some((it) => isWithin(path, it.path));
    const added = [...new Set(paths)].slice(0, MAX_OPENED).filter(isNew);
    const kept = before.opened.filter((it) => !added.some((path) => isWithin(it.path, path)));
    if (added.length === 0) return;
    const opened = [...added.map((path) => ({ path, since })), ...kept].slice(0, MAX_OPENED);
    followedPaths.write(store, { opened });
  });
}

export function unfollowPath(store: Store, path: string): void {
  store.write(() => {
    const { opened } = followedPaths.read(store);
    followedPaths.write(store, { opened: opened.filter((it) => it.path !== path) });
  });
}

/** Of each session that was read from this file, and has one. */
export function lastCompactions(store: Store, path: string): LiveCompaction[] {
  const sql = `SELECT * FROM (
      SELECT s.id AS sessionId, (SELECT max(step) FROM compactions WHERE session = s.key) AS step
      FROM source_files f JOIN sessions s ON s.source = f.source WHERE f.path = ?
    ) WHERE step IS NOT NULL`;
  return store.all(sql, path);
}
