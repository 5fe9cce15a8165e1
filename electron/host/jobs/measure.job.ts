import { setImmediate } from 'node:timers/promises';
import type { CallClaim } from '../../../shared/model/usage';
import { ANALYSIS_VERSION } from '../../analysis/diagnosis/version';
import { heldCalls, totalClaims } from '../../analysis/insights/measure/calls';
import { measureSession } from '../../analysis/insights/measure/measure';
import { Topics } from '../../analysis/insights/measure/topics';
import { usageMethod } from '../../analysis/insights/method';
import { StepList } from '../../analysis/step-list';
import { storedAnalysis } from '../../store/analysis/cache';
import { SessionReader } from '../../store/session-reader';
import { findSession } from '../../store/sessions';
import type { Store } from '../../store/store';
import { relativesOf, unmeasuredSessions } from '../../store/usage/read';
import { claimCalls, saveUsage, storedTopics } from '../../store/usage/write';
import type { JobContext, JobDefinition } from '../context';
import analyseJob from './analyse.job';

/** Sessions are saved in batches of about this size, since every commit makes the open pages ask again. */
const BATCH_STEPS = 5000;
/** A session that lost a call to another needs a second round. One that keeps growing would never be done. */
const ROUNDS = 3;

/** Stores the figures of the sessions that lack them: all, or one session and its relatives. */
export default {
  kind: 'measure',
  async run({ session }, context) {
    const { store, signal, report } = context;
    const topics = new Topics(storedTopics(store));
    let done = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const ids = unmeasuredSessions(
        store,
        usageMethod(),
        session === undefined ? null : relativesOf(store, session),
      );
      const total = done + ids.length;
      for (const batch of batchesOf(store, ids)) {
        await diagnose(batch, context);
        measure(store, batch, topics);
        done += batch.length;
        report({ done, total });
        await setImmediate();
        signal.throwIfAborted();
      }
    }
  },
} satisfies JobDefinition<{ session?: string }, void>;

function* batchesOf(store: Store, ids: string[]): Generator<SessionReader[]> {
  let batch: SessionReader[] = [];
  let steps = 0;
  for (const id of ids) {
    const reader = store.read(() => findSession(store, id) && new SessionReader(store, id));
    if (!reader) continue;
    batch.push(reader);
    steps += reader.session.steps;
    if (steps < BATCH_STEPS) continue;
    yield batch;
    [batch, steps] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** The app does this in the background, but a plain import does not. */
async function diagnose(batch: SessionReader[], context: JobContext): Promise<void> {
  const lacking = batch.filter(
    ({ key, session }) =>
      session.compactionCount > 0 &&
      storedAnalysis(context.store, key, ANALYSIS_VERSION)?.revision !== session.revision,
  );
  await analyseJob.run({ ids: lacking.map(({ session }) => session.id) }, { ...context, report() {} });
}

/** A log is only appended to, so the reading needs no transaction, and others can write meanwhile. */
function measure(store: Store, batch: SessionReader[], topics: Topics): void {
  const read = batch.map((view) => {
    const steps = new StepList(view);
    return { view, steps, calls: heldCalls(view, steps) };
  });
  const lost = claimCalls(
    store,
    new Map(
      read.map(({ view, calls }) => [
        view.key,
        [...calls.map(({ key, rank }): CallClaim => [key, rank]), ...totalClaims(view)],
      ]),
    ),
  );
  const results = read.flatMap(({ view, steps, calls }) => {
    const countedElsewhere = lost.get(view.key);
    if (!countedElsewhere) return [];
    const losses = storedAnalysis(store, view.key, ANALYSIS_VERSION)?.totals() ?? [];
    return { view, slices: measureSession({ view, steps, calls, countedElsewhere, losses, topics }) };
  });
  store.write(() => {
    for (const { view, slices } of results) saveUsage(store, view, usageMethod(), slices);
  });
}
