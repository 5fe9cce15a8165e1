import type { CompactionResult } from '../../../shared/model/compaction-result';
import type { EngineEnvironment } from '../../engine/context';
import { Engine } from '../../engine/engine';
import { type EngineParts, standardParts } from '../../engine/parts';
import { summaryStrategy } from '../../engine/strategies/summary';
import { Store } from '../../store/store';
import { type Random, seededRandom } from '../../support/random';
import { estimateTokens } from '../../support/tokens';
import { SimulatedClock } from '../simulated-clock';
import type { SimulationContext } from '../simulation';
import { SYNTHETIC_START } from '../synthetic';
import type { EngineBoard } from './checkers/lock-checker';
import { refusalFault, snapshot } from './checkers/store-checks';
import { type Defect, defectNamed } from './defects';
import { Faults } from './faults';
import { RUN_STORE_FILE } from './frames';
import { Helpers } from './helpers';
import { HOME_HOST, SimulatedProcess } from './process';

const FIRST_PID = 100;
const ID_STREAM = 0x1d5;

export interface Request {
  process: SimulatedProcess;
  hasEnded: boolean;
  /** Null also for a window request that needed no compaction. */
  result: CompactionResult | null;
}

/** The real store, and the simulated processes that each run the real engine on it. */
export class World {
  readonly clock = new SimulatedClock(SYNTHETIC_START);
  readonly defect: Defect;
  readonly faults: Faults;
  readonly helpers: Helpers;
  store: Store;
  private readonly random: Random;
  private readonly processes: SimulatedProcess[] = [];
  private requests: Request[] = [];
  private errors: unknown[] = [];

  constructor(private readonly context: SimulationContext) {
    const { spec, model, signal, folder } = context;
    this.defect = defectNamed(spec.defect);
    this.faults = new Faults(spec.seed, spec.chaos, this.defect.needs);
    this.helpers = new Helpers(this.faults, spec, model, signal);
    this.random = seededRandom(spec.seed ^ ID_STREAM);
    this.store = Store.open(folder, RUN_STORE_FILE);
  }

  /** The requests of living processes that have not ended. */
  get pending(): Request[] {
    this.requests = this.requests.filter(({ hasEnded, process }) => !hasEnded && process.diedAt === null);
    return this.requests;
  }

  /** Nobody can tell that a process on another host has died, so its lock stands until its lease ends. */
  spawn(host = HOME_HOST): SimulatedProcess {
    const self = { pid: FIRST_PID + this.processes.length, host };
    const process = new SimulatedProcess(self, this.clock, (pid) => this.processOf(pid));
    this.processes.push(process);
    return process;
  }

  processOf(pid: number): SimulatedProcess | undefined {
    return this.processes[pid - FIRST_PID];
  }

  /** With `brokenModel` it tries to summarize, whatever the policy, and fails. */
  engineOf(process: SimulatedProcess, sessionId: string, brokenModel = false): Engine {
    const { store, random } = this;
    const environment: EngineEnvironment = {
      store,
      random,
      clock: process,
      processes: process,
      countTokens: estimateTokens,
      ...this.helpers.for(process, brokenModel),
    };
    const sound = standardParts(environment);
    const strategies = {
      ...sound.strategies,
      ...(brokenModel && { [this.context.spec.policy]: summaryStrategy }),
    };
    const parts: EngineParts = { ...sound, strategies };
    return new Engine(environment, { ...parts, ...this.defect.plant(parts, { store, sessionId }) });
  }

  /** Starts a request and lets it run until it has to wait. One that is refused by then must have changed nothing. */
  async start(
    process: SimulatedProcess,
    sessionId: string,
    ask: () => Promise<CompactionResult | null>,
  ): Promise<Request> {
    const { helpers } = this;
    const look = (): ReturnType<typeof snapshot> =>
      snapshot(this.store, sessionId, helpers.flushes + helpers.summarizerCalls);
    const before = look();
    const request: Request = { process, hasEnded: false, result: null };
    this.requests = [...this.pending, request];
    ask().then(
      (result) => Object.assign(request, { hasEnded: true, result }),
      (error: unknown) => this.errors.push(error),
    );
    await this.pass(0);
    if (request.result?.outcome === 'refused') {
      (this.context.board as EngineBoard).check(
        'refusal-is-noop',
        refusalFault(before, look(), request.result),
      );
    }
    return request;
  }

  async pass(ms: number): Promise<void> {
    const earlierCall = this.helpers.realCall;
    await this.clock.advance(ms);
    if (this.helpers.realCall !== earlierCall) {
      await this.helpers.realCall;
      await this.clock.advance(0);
    }
    if (this.errors.length > 0) throw this.errors[0];
  }

  /** As when the machine restarts: whatever was at work dies. */
  restart(): void {
    for (const { process } of this.pending) process.crash();
    this.store.close();
    this.store = Store.open(this.context.folder, RUN_STORE_FILE);
  }
}
