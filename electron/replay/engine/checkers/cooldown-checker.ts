import type { CompactionTrigger } from '../../../../shared/model/compaction';
import type { FailureReason } from '../../../../shared/model/guards';
import type { LoggedGuardEvent } from '../../../store/guards/guard-events';
import type { EngineBoard } from './lock-checker';

const LEAST_COOLDOWN_MS: Record<FailureReason, number> = {
  timeout: 60_000,
  'rate-limit': 60_000,
  network: 30_000,
  malformed: 30_000,
  'no-provider': 600_000,
  overflow: 60_000,
  'server-error': 60_000,
  unauthorized: 60_000,
  other: 60_000,
};
const REST_MS = 60_000;
const PROBE_MS = 300_000;
const BAD_RESULTS_TO_TRIP = 2;

/** Keeps its own cooldown, rest and breaker, through rotations and restarts, and holds each run to them. */
export class CooldownChecker {
  private readonly endedSessions = new Set<string>();
  private coolsUntil = 0;
  private restsUntil = 0;
  /** Null while the breaker has not tripped. */
  private probeAt: number | null = null;
  private ineffective = 0;
  private fallbacks = 0;

  constructor(private readonly board: EngineBoard) {}

  see(event: LoggedGuardEvent, triggerTokens: number): void {
    if (this.endedSessions.has(event.sessionId)) return;
    const time = event.time ?? 0;
    switch (event.type) {
      case 'session-rotated':
        this.endedSessions.add(event.sessionId);
        break;
      case 'lock-acquired':
        if (event.trigger !== 'manual')
          this.board.check('cooldown-respected', this.startFault(event.trigger, time));
        break;
      case 'cooldown-started': {
        const due = Math.max(this.coolsUntil, time + LEAST_COOLDOWN_MS[event.reason ?? 'other']);
        this.board.check(
          'cooldown-respected',
          event.until >= due ? null : `A cooldown was set to end ${(due - event.until) / 1000} s too early.`,
        );
        this.coolsUntil = event.until;
        break;
      }
      case 'compaction-failed':
        this.board.check(
          'cooldown-respected',
          this.coolsUntil > time ? null : `A failure started no cooldown: ${event.message}`,
        );
        break;
      case 'cooldown-cleared':
        this.coolsUntil = 0;
        break;
      case 'breaker-probed':
        this.probeAt = time + PROBE_MS;
        break;
      case 'compaction-committed':
        this.restsUntil = time + REST_MS;
        this.countResult((event.tokensAfter ?? 0) >= triggerTokens, event.fallback, time);
        break;
    }
  }

  private countResult(isIneffective: boolean, isFallback: boolean, time: number): void {
    this.ineffective = isIneffective ? this.ineffective + 1 : 0;
    this.fallbacks = isFallback ? this.fallbacks + 1 : 0;
    const streak = Math.max(this.ineffective, this.fallbacks);
    if (streak === 0) this.probeAt = null;
    else if (streak >= BAD_RESULTS_TO_TRIP || this.probeAt !== null) this.probeAt = time + PROBE_MS;
  }

  private startFault(trigger: CompactionTrigger | null, time: number): string | null {
    const deadlines: [string, number][] = [
      ['the cooldown ended', this.coolsUntil],
      ['the breaker allowed a probe', this.probeAt ?? 0],
      ['the rest ended', trigger === 'overflow' ? 0 : this.restsUntil],
    ];
    const broken = deadlines.find(([, until]) => until > time);
    return broken
      ? `An ${trigger} compaction took the lock ${(broken[1] - time) / 1000} s before ${broken[0]}.`
      : null;
  }
}
