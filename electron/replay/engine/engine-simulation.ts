import type { SettingsChange, StrategyName } from '../../../shared/model/compaction-settings';
import { blockText } from '../../../shared/model/content';
import type { EngineTotals } from '../../../shared/model/replay-engine';
import type { NewMessage } from '../../engine/append';
import type { Engine } from '../../engine/engine';
import type { LiveWindow } from '../../engine/live-window';
import { guardEventsAfter, type LoggedGuardEvent } from '../../store/guards/guard-events';
import type { Simulation, SimulationContext } from '../simulation';
import { Agent, Rivals } from './actors';
import { CooldownChecker } from './checkers/cooldown-checker';
import { type EngineBoard, LockChecker } from './checkers/lock-checker';
import { leftoverFault } from './checkers/store-checks';
import { WindowChecker } from './checkers/window-checker';
import { FrameWriter } from './frames';
import type { SimulatedProcess } from './process';
import { World } from './world';

const FIRST_SESSION = 'replay';
/** Longer than a compaction that meets no fault. */
const MESSAGE_INTERVAL_MS = 20_000;
const MESSAGES_PER_CALM = 250;
/** Longer than a stall, a hang until its timeout and the longest cooldown, one after another. */
const CALM_MINUTES = 60;
const IDLE_SECONDS = 1800;

/** The real engine on its own store, with every invariant checked after every message. */
export class EngineSimulation implements Simulation<NewMessage> {
  private readonly board: EngineBoard;
  private readonly world: World;
  private readonly agent: Agent;
  private readonly rivals: Rivals;
  private readonly lockChecker: LockChecker;
  private readonly cooldownChecker: CooldownChecker;
  private readonly windowChecker: WindowChecker;
  private readonly frames = new FrameWriter();
  /** Writes the messages, and reads the window for the checkers. No fault strikes it. */
  private readonly scribe: SimulatedProcess;
  private readonly sessionIds = [FIRST_SESSION];
  private readonly attempts: EngineTotals['attempts'] = {};
  private engine: Engine;
  private live: LiveWindow;
  private step = -1;
  private lastEventId = 0;

  constructor(private readonly context: SimulationContext) {
    const { spec, board } = context;
    const strategy = spec.policy as StrategyName;
    this.board = board;
    this.world = new World(context);
    this.scribe = this.world.spawn();
    this.agent = new Agent(this.world, strategy);
    this.rivals = new Rivals(this.world, strategy);
    this.lockChecker = new LockChecker(board, (pid) => this.world.processOf(pid)?.diedAt ?? null);
    this.cooldownChecker = new CooldownChecker(board);
    this.windowChecker = new WindowChecker(board);
    this.engine = this.world.engineOf(this.scribe, FIRST_SESSION);
    const idleSeconds = spec.chaos ? IDLE_SECONDS : 0;
    const settings = {
      strategy,
      review: 'never',
      budgetTokens: spec.engine.budget,
      idleSeconds,
      ...this.nextSettings(),
    } as const;
    this.engine.create({ id: FIRST_SESSION, origin: 'simulated', settings });
    this.live = this.engine.peek(FIRST_SESSION);
  }

  async append(given: NewMessage): Promise<void> {
    const { world } = this;
    const { faults } = world;
    this.step++;
    // To the checkers, a summary is what the engine wrote.
    const blocks = given.blocks.map((block) =>
      block.kind === 'summary' ? { ...block, kind: 'injected' as const } : block,
    );
    const message = { ...given, blocks };
    if (blocks.some(({ kind }) => kind === 'prompt') && faults.strikes('idle')) {
      await world.pass(faults.seconds(IDLE_SECONDS / 2, IDLE_SECONDS * 4));
      this.check();
    }
    const { sessionId } = this.engine.append(FIRST_SESSION, [message]);
    this.windowChecker.noteAppend(message, world.clock.now());

    const seen = this.live;
    if (message.role === 'user' || message.role === 'tool')
      await this.agent.ask(sessionId, seen.tokens > seen.limits.budgetTokens);
    await this.rivals.act(this.step, seen, world.pending.length > 0);
    await world.pass(MESSAGE_INTERVAL_MS);
    this.check();
    if (faults.isPossible && (this.step + 1) % MESSAGES_PER_CALM === 0 && !this.board.violated)
      await this.drain();
  }

  restart(): void {
    this.world.restart();
    this.engine = this.world.engineOf(this.scribe, FIRST_SESSION);
    this.check();
  }

  /** Stops the faults, waits, and then demands that a request gets through every guard. */
  async drain(): Promise<void> {
    const { world } = this;
    world.faults.isPaused = true;
    await world.pass(CALM_MINUTES * 60_000);
    this.check();
    const { id } = this.live.session;
    const process = world.spawn();
    // Cancelled from the start, it passes the guards and takes the lock, but compacts nothing.
    const request = { trigger: 'auto', signal: AbortSignal.abort() } as const;
    const probe = await world.start(process, id, () => world.engineOf(process, id).compact(id, request));
    const fault = leftoverFault(
      world.store,
      id,
      world.clock.now(),
      world.pending.length > 0 ? null : probe.result,
    );
    this.board.check('guards-clear', fault && `${CALM_MINUTES} minutes after the last fault, ${fault}.`);
    world.faults.isPaused = false;
    this.engine.configure(id, this.nextSettings());
    this.check();
  }

  checkAll(): void {
    this.windowChecker.checkLog(this.world.store, this.sessionIds);
  }

  commit(): void {
    this.frames.save(this.context.folder);
  }

  totals(): ReturnType<Simulation['totals']> {
    const { faults, helpers } = this.world;
    const { attempts, sessionIds, agent } = this;
    const engine = {
      attempts: { ...attempts },
      faults: { ...faults.counts },
      rotations: sessionIds.length - 1,
      truncations: agent.truncations,
    };
    return { nodes: 0, batches: attempts.committed ?? 0, summarizerCalls: helpers.summarizerCalls, engine };
  }

  render(): string {
    return this.live.messages
      .flatMap(({ step }) => step.blocks.map((block) => `${block.kind}: ${blockText(block)}`))
      .join('\n');
  }

  close(): void {
    this.world.store.close();
  }

  /** Chaos draws these anew after each calm, so that one run meets both commit modes. */
  private nextSettings(): SettingsChange {
    const { chaos, engine, policy } = this.context.spec;
    const { faults, defect } = this.world;
    const drawn = chaos && faults.random.chance(0.5) ? 'rotation' : 'in-place';
    const offlineFallback =
      chaos && (policy === 'summary' || policy === 'hybrid') && faults.random.chance(0.5);
    return { commitMode: engine.commitMode ?? drawn, offlineFallback, ...defect.settings };
  }

  private check(): void {
    const { world } = this;
    this.live = this.engine.peek(FIRST_SESSION);
    const { messages, tokens, limits } = this.live;
    for (const event of guardEventsAfter(world.store, this.lastEventId)) {
      this.lastEventId = event.id;
      this.lockChecker.see(event);
      this.cooldownChecker.see(event, limits.triggerTokens);
      this.windowChecker.see(event);
      this.count(event);
    }
    this.windowChecker.checkWindow(messages.map(({ step }) => step));
    if (this.step < 0) return;
    this.frames.set(this.step, {
      ...limits,
      time: world.clock.now(),
      tokens,
      messages: messages.length,
      rotations: this.sessionIds.length - 1,
      lastEventId: this.lastEventId,
    });
  }

  private count(event: LoggedGuardEvent): void {
    if (event.type === 'session-rotated') this.sessionIds.push(event.childId);
    const ending = endingOf(event);
    if (ending) this.attempts[ending] = (this.attempts[ending] ?? 0) + 1;
  }
}

function endingOf(event: LoggedGuardEvent): keyof EngineTotals['attempts'] | null {
  switch (event.type) {
    case 'compaction-committed':
      return 'committed';
    case 'compaction-skipped':
      return event.reason;
    case 'lock-reclaimed':
      return 'reclaimed';
    case 'lock-released':
      return event.outcome === 'refused' || event.outcome === 'committed' ? null : event.outcome;
    default:
      return null;
  }
}
