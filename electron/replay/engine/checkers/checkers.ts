import type { Step } from '../../../../shared/model/step';
import { guardEventsAfter, type LoggedGuardEvent } from '../../../store/guards/guard-events';
import type { Store } from '../../../store/store';
import { CooldownChecker } from './cooldown-checker';
import { type EngineBoard, LockChecker } from './lock-checker';
import { WindowChecker } from './window-checker';

/** Hands every new event of the run's store to the checkers that follow them. */
export class Checkers {
  readonly window: WindowChecker;
  lastEventId = 0;
  private readonly locks: LockChecker;
  private readonly cooldowns: CooldownChecker;

  constructor(board: EngineBoard, diedAt: (pid: number) => number | null) {
    this.window = new WindowChecker(board);
    this.locks = new LockChecker(board, diedAt);
    this.cooldowns = new CooldownChecker(board);
  }

  /** Returns the events that it read. */
  check(store: Store, window: readonly Step[], triggerTokens: number): LoggedGuardEvent[] {
    const events = guardEventsAfter(store, this.lastEventId);
    for (const event of events) {
      this.lastEventId = event.id;
      this.locks.see(event);
      this.cooldowns.see(event, triggerTokens);
      this.window.see(event);
    }
    this.window.checkWindow(window);
    return events;
  }
}
