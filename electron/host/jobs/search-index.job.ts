import { setTimeout } from 'node:timers/promises';
import { indexState, sessionsToIndex } from '../../store/search-index';
import type { JobDefinition } from '../context';
import { indexSession } from '../search-indexer';

/** About the longest that another writer waits for this one. */
const TRANSACTION_MS = 50;
const LONGEST_REST_MS = 2000;

/**
 * Brings the search index up to date, and can stop after any transaction. It works for `share` of the time,
 * which must be below 1: other writers get their turn only while it rests.
 */
export default {
  kind: 'search-index',
  async run({ share }, { store, signal, report }) {
    const queue = sessionsToIndex(store).reverse();
    const total = indexState(store).pendingSteps;
    let done = 0;
    while (queue.length > 0) {
      const startedAt = performance.now();
      store.write(() => {
        const deadline = performance.now() + TRANSACTION_MS;
        do {
          const indexed = indexSession(store, queue.at(-1) as string, deadline);
          done += indexed.steps;
          if (indexed.done) queue.pop();
        } while (queue.length > 0 && performance.now() < deadline);
      });
      report({ done: Math.min(done, total), total });
      const restMs = Math.min(LONGEST_REST_MS, (performance.now() - startedAt) * (1 / share - 1));
      if (queue.length > 0) await setTimeout(restMs, undefined, { signal });
    }
  },
} satisfies JobDefinition<{ share: number }, void>;
