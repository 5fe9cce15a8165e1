import { setImmediate } from 'node:timers/promises';
import { messageOf } from '../../../shared/model/errors';
import type { SessionAnalysis } from '../../../shared/model/loss';
import { analyseSession, failedAnalysis } from '../../analysis/diagnosis/analyse';
import { ANALYSIS_VERSION } from '../../analysis/diagnosis/version';
import { type AnalysisStamp, saveAnalysis, saveLosses } from '../../store/analysis/cache';
import { errorCode } from '../../store/failures';
import { SessionReader } from '../../store/session-reader';
import { findSession } from '../../store/sessions';
import type { Store } from '../../store/store';
import { collectGarbageSooner } from '../../support/heap';
import type { JobDefinition } from '../context';

/** Every commit makes the open pages ask again, so results are written in batches. */
const BATCH_MS = 1000;
const MAX_BATCH = 200;
const LONG_SESSION_STEPS = 50_000;

interface Result {
  stamp: AnalysisStamp;
  analysis: SessionAnalysis;
}

/** Null for a session that is gone, or is still being imported. */
function analyse(store: Store, id: string): Result | null {
  if (!findSession(store, id)?.session.complete) return null;
  // A log is only appended to, so this needs no transaction, and can store a long result in parts.
  const reader = new SessionReader(store, id);
  if (reader.session.steps > LONG_SESSION_STEPS) collectGarbageSooner();
  const stamp = { key: reader.key, revision: reader.session.revision, version: ANALYSIS_VERSION };
  try {
    return { stamp, analysis: analyseSession(reader, (losses) => saveLosses(store, reader.key, losses)) };
  } catch (error) {
    // A busy or full store is no fault of this session, which is tried again later.
    if (errorCode(error).startsWith('SQLITE')) throw error;
    return { stamp, analysis: failedAnalysis(messageOf(error)) };
  }
}

/** Stores loss and findings for some sessions, and returns how many milliseconds each took. */
export default {
  kind: 'analyse',
  async run({ ids }, { store, signal, report }) {
    const costs = new Map<string, number>();
    const batch: Result[] = [];
    let savedAt = performance.now();
    for (const [done, id] of ids.entries()) {
      const startedAt = performance.now();
      const result = analyse(store, id);
      if (result) batch.push(result);
      costs.set(id, performance.now() - startedAt);
      const due = performance.now() - savedAt >= BATCH_MS || batch.length >= MAX_BATCH;
      if (!due && done < ids.length - 1) continue;
      store.write(() => {
        for (const { stamp, analysis } of batch.splice(0)) saveAnalysis(store, stamp, analysis);
      });
      savedAt = performance.now();
      report({ done: done + 1, total: ids.length });
      await setImmediate();
      if (signal.aborted) break;
    }
    return Object.fromEntries(costs);
  },
} satisfies JobDefinition<{ ids: string[] }, Record<string, number>>;
