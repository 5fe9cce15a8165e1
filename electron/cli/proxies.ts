import { messageOf } from '../../shared/model/errors';
import { openRecorder, type RecorderOptions } from '../host/proxy/recorder-thread';
import type { Interceptor } from '../proxy/interceptor';
import { type RunningProxy, startProxy } from '../proxy/server';
import { isReviewerAttached } from '../review/presence';
import { Store, storeFolder } from '../store/store';
import { systemClock } from '../support/clock';
import { thisMachine } from '../support/machine';
import { systemProcesses } from '../support/processes';
import { settingsOf } from './engine-flags';
import { printNotice, printWarning } from './output';
import type { ProxyFlags } from './proxy-options';

/** The thread that waits for the store's lock also forwards the agent's calls. */
const STORE_WAIT_MS = 2000;

export interface Proxies {
  /** Starts a proxy for that upstream, unless there is one, and gives its address. */
  listen(upstream: string, port?: number): Promise<string>;
  close(): Promise<void>;
}

type Surroundings = Pick<RecorderOptions, 'project' | 'onProblem'>;

/** The proxies of one command. */
export async function openProxies(flags: ProxyFlags, surroundings: Surroundings): Promise<Proxies> {
  const { onProblem } = surroundings;
  const { intercept, store } = flags.review || flags.compact ? await intervene(flags, surroundings) : {};
  const recorder = openRecorder({ storeFolder: storeFolder(flags.store), ...surroundings });
  const running = new Map<string, RunningProxy>();
  return {
    async listen(upstream, port) {
      const proxy =
        running.get(upstream) ?? (await startProxy({ upstream, port, recorder, intercept, onProblem }));
      running.set(upstream, proxy);
      return proxy.baseUrl;
    },
    async close() {
      await Promise.all([...running.values()].map((proxy) => proxy.close()));
      await recorder.close();
      store?.close();
    },
  };
}

/** Without a store the agent still runs. */
async function intervene(
  flags: ProxyFlags,
  surroundings: Surroundings,
): Promise<{ intercept?: Interceptor; store?: Store }> {
  const { review = false } = flags;
  const compact = flags.compact ? settingsOf(flags) : null;
  try {
    const { createInterceptor } = await import('../host/proxy/intervention');
    const store = Store.open(storeFolder(flags.store), undefined, STORE_WAIT_MS);
    const isWatched = isReviewerAttached({ store, clock: systemClock, processes: systemProcesses() }, 0);
    if (review && !isWatched)
      printNotice('note: Summaries wait for review only while the app is open. Start it with "memscope".');
    return {
      store,
      intercept: await createInterceptor(store, thisMachine(), { review, compact, ...surroundings }),
    };
  } catch (error) {
    printWarning(`Nothing is reviewed or compacted. ${messageOf(error)}`);
    return {};
  }
}
