import { ANALYSIS_VERSION, analyseSession } from '../analysis/findings/analyse';
import { loadAnalysis, type SessionAnalysis } from '../store/analysis/cache';
import { SessionReader } from '../store/session-reader';
import type { HostContext, Service } from './context';

const SESSIONS_KEPT = 3;
/** While a session grows, a result serves for this many times as long as it took to work out. */
const LIFE_PER_WORK = 10;
const INSTANT_MS = 25;

interface Entry {
  revision: number;
  compactions: number;
  goodUntil: number;
  analysis: SessionAnalysis;
}

export interface RecentAnalyses extends Service {
  of(id: string): SessionAnalysis;
}

/** Answers for the sessions on screen: from memory, from the stored cache, or else by working it out now. */
export function recentAnalyses({ store }: HostContext): RecentAnalyses {
  const entries = new Map<number, Entry>();

  function current(reader: SessionReader): Entry {
    const { revision, compactionCount: compactions } = reader.session;
    const known = entries.get(reader.key);
    if (known?.revision === revision) return known;
    const startedAt = performance.now();
    const stored = loadAnalysis(store, { key: reader.key, revision, version: ANALYSIS_VERSION });
    const usable = stored?.summary.failure === null ? stored : null;
    if (!usable && known?.compactions === compactions && startedAt < known.goodUntil) return known;
    const analysis = usable ?? analyseSession(reader);
    const workMs = performance.now() - startedAt;
    const goodUntil = workMs < INSTANT_MS ? 0 : performance.now() + workMs * LIFE_PER_WORK;
    return { revision, compactions, goodUntil, analysis };
  }

  return {
    of: (id) =>
      store.read(() => {
        const reader = new SessionReader(store, id);
        const entry = current(reader);
        entries.delete(reader.key);
        entries.set(reader.key, entry);
        for (const key of [...entries.keys()].slice(0, -SESSIONS_KEPT)) entries.delete(key);
        return entry.analysis;
      }),
    close: () => entries.clear(),
  };
}
