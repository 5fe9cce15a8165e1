import { LRUCache } from 'lru-cache';
import { MemscopeError } from '../../shared/model/errors';
import { analyseSession } from '../analysis/diagnosis/analyse';
import { ANALYSIS_VERSION } from '../analysis/diagnosis/version';
import { type AnalysisView, storedAnalysis } from '../store/analysis/cache';
import { SessionReader } from '../store/session-reader';
import type { HostContext } from './context';

const SESSIONS_KEPT = 3;
/** While a session grows, a result serves for this many times as long as it took to work out. */
const LIFE_PER_WORK = 10;
const INSTANT_MS = 25;
/** A longer session would hold up every other answer, so it is left to the background job. */
export const MAX_STEPS_ON_DEMAND = 20_000;

interface Entry {
  revision: number;
  compactions: number;
  goodUntil: number;
  view: AnalysisView;
}

/** Answers for the sessions on screen: from the stored cache, from memory, or else by working it out now. */
export function recentAnalyses({ store }: HostContext): { of(id: string): AnalysisView } {
  const entries = new LRUCache<number, Entry>({ max: SESSIONS_KEPT });
  const storedTotals = new LRUCache<string, ReturnType<AnalysisView['totals']>, AnalysisView>({
    max: SESSIONS_KEPT,
    memoMethod: (_name, _old, { context }) => context.totals(),
  });

  /** Zooming asks for a session's totals again and again. */
  function remembering(key: number, stored: AnalysisView & { revision: number }): AnalysisView {
    return { ...stored, totals: () => storedTotals.memo(`${key} ${stored.revision}`, { context: stored }) };
  }

  function onDemand(reader: SessionReader): Entry {
    const { revision, compactionCount: compactions } = reader.session;
    const known = entries.get(reader.key);
    const startedAt = performance.now();
    if (known?.revision === revision) return known;
    if (known?.compactions === compactions && startedAt < known.goodUntil) return known;
    const { findings, losses } = analyseSession(reader);
    const workMs = performance.now() - startedAt;
    const view: AnalysisView = {
      findings: () => findings,
      totals: () => losses.map(({ facts: _, ...rest }) => rest),
      lossAt: (step) => losses.find((loss) => loss.step === step),
    };
    const goodUntil = workMs < INSTANT_MS ? 0 : performance.now() + workMs * LIFE_PER_WORK;
    return { revision, compactions, goodUntil, view };
  }

  function of(id: string): AnalysisView {
    const reader = new SessionReader(store, id);
    const { revision, steps, complete } = reader.session;
    const stored = storedAnalysis(store, reader.key, ANALYSIS_VERSION);
    if (stored?.revision === revision && stored.failure === null) return remembering(reader.key, stored);
    if (steps > MAX_STEPS_ON_DEMAND) {
      if (stored?.failure) throw new MemscopeError('internal', `The analysis failed: ${stored.failure}`);
      if (stored) return remembering(reader.key, stored);
      const when = complete ? 'in the background' : 'once it has been read to its end';
      throw new MemscopeError(
        'pending',
        `A session this long is analysed ${when}. The results will appear here.`,
      );
    }
    const entry = onDemand(reader);
    entries.set(reader.key, entry);
    return entry.view;
  }

  return { of: (id) => store.read(() => of(id)) };
}
