import type { CompactionSettings, StrategyName } from '../../shared/model/compaction-settings';
import type { GuardEvent, WarningEvent } from '../../shared/model/guards';
import type { ReviewEnvironment } from '../review/environment';
import type { leaseStanding } from '../store/lease';
import { writeSession } from '../store/session-recorder';
import type { NodeSummarizer } from '../summary-tree/node-summarizer';
import type { Random } from '../support/random';
import type { Masker } from '../support/secrets';
import type { FlushHook } from './flush-hook';
import type { checkCurrent, holdsLease } from './guards/checks';
import type { Guard } from './guards/rules';
import type { Strategy } from './strategies/strategy';
import type { Summarizer } from './summarizers/summarizer';

/** Everything outside itself that the engine touches. */
export interface EngineEnvironment extends ReviewEnvironment {
  random: Random;
  summarizer(settings: CompactionSettings): Summarizer;
  /** Writes the nodes of the `tree` strategy; offline unless given. */
  nodeSummarizer?(settings: CompactionSettings, masker?: () => Masker): NodeSummarizer;
  flush?: FlushHook;
}

/** The decisions that keep a compaction safe. */
export interface Decisions {
  guards: readonly Guard[];
  checkLock: typeof leaseStanding;
  holdsLease: typeof holdsLease;
  checkCurrent: typeof checkCurrent;
  strategies: Record<StrategyName, Strategy>;
}

export interface EngineContext extends EngineEnvironment {
  parts: Decisions;
}

export function recordEvent({ store, clock }: EngineEnvironment, sessionId: string, event: GuardEvent): void {
  writeSession(store, sessionId, (writer) => writer.addEvent(event, { time: clock.now() }));
}

export function recordWarning(
  environment: EngineEnvironment,
  id: string,
  warning: Omit<WarningEvent, 'type'>,
): void {
  recordEvent(environment, id, { type: 'compaction-warning', ...warning });
}

/** For bookkeeping on the way out of a failure, when the store may be the very thing that failed. */
export function ignoringFailure(write: () => void): void {
  try {
    write();
  } catch {
    // The caller already has the first error, and a lease that stays behind expires.
  }
}

export function randomId({ random }: EngineEnvironment): string {
  const part = (): string => random.between(0, 0xffffff).toString(16).padStart(6, '0');
  return part() + part();
}
