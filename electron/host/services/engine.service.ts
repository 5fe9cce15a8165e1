import { MemscopeError } from '../../../shared/model/errors';
import { Engine } from '../../engine/engine';
import { systemEnvironment } from '../../engine/environment';
import { createFlushHook } from '../../memory/notes/flush-hook';
import { modelSettings } from '../../models/stored';
import { OrphanWatch } from '../../review/orphans';
import { setReviewerPresent } from '../../review/presence';
import { systemClock } from '../../support/clock';
import { systemProcesses } from '../../support/processes';
import type { HostContext, Service } from '../context';
import { replyOf } from '../reply';

const ORPHAN_LOOK_MS = 2000;

/** The host's compaction engine, with the models that Settings names and the flush of notes. */
class EngineService implements Service {
  private readonly closing = new AbortController();
  private readonly running = new Set<Promise<unknown>>();
  private readonly orphans = new OrphanWatch();
  private made: { counter: string; engine: Promise<Engine> } | undefined;
  private orphanTimer: NodeJS.Timeout | undefined;

  constructor(private readonly host: HostContext) {}

  engine(): Promise<Engine> {
    const { store, machine } = this.host;
    const { counter } = modelSettings.read(store);
    if (this.made?.counter !== counter) {
      const flush = createFlushHook(store, machine);
      const engine = systemEnvironment(store, machine).then((system) => new Engine({ ...system, flush }));
      this.made = { counter, engine };
    }
    return this.made.engine;
  }

  /** For work that may wait. When the host closes, `signal` aborts and the work gets to release its lock. */
  run<Result>(work: (engine: Engine, signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { signal } = this.closing;
    const run = this.engine().then((engine) => {
      signal.throwIfAborted();
      return work(engine, signal);
    });
    this.running.add(run);
    return run.finally(() => this.running.delete(run));
  }

  /** Every connected page is a reviewer. */
  onViewersChanged(count: number): void {
    const isPresent = count > 0;
    if (isPresent === (this.orphanTimer !== undefined)) return;
    clearInterval(this.orphanTimer);
    this.orphanTimer = isPresent
      ? setInterval(() => this.lookForOrphans(), ORPHAN_LOOK_MS).unref()
      : undefined;
    setReviewerPresent(
      { store: this.host.store, clock: systemClock, processes: systemProcesses() },
      isPresent,
    );
    if (isPresent) this.lookForOrphans();
  }

  async close(): Promise<void> {
    this.closing.abort(new MemscopeError('disconnected', 'Memscope is closing.'));
    await replyOf(() => this.onViewersChanged(0));
    await Promise.allSettled(this.running);
  }

  private lookForOrphans(): void {
    void replyOf(() =>
      this.run((engine, signal) =>
        this.orphans.look(engine.context, (review) => engine.resumeReview(review, signal)),
      ),
    );
  }
}

export default function startEngine(host: HostContext): EngineService {
  return new EngineService(host);
}

export function engineOf({ service }: HostContext): Promise<Engine> {
  return service(startEngine).engine();
}
