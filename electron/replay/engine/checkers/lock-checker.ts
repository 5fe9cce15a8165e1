import type { EngineInvariant } from '../../../../shared/model/replay-engine';
import type { LoggedGuardEvent } from '../../../store/guards/guard-events';
import type { Board } from '../../board';

export type EngineBoard = Board<EngineInvariant>;

/** The checkers restate the specified figures, and read none from the engine. */
const LEASE_MS = 300_000;

interface Tenure {
  holder: string;
  pid: number | null;
  endsAt: number;
}

/** Follows who may write, from the events and from what the simulator knows of each process's death. */
export class LockChecker {
  private readonly tenures = new Map<string, Tenure>();
  /** For each holder, how many commits there had been when it took the lock. */
  private readonly commitsBefore = new Map<string, number>();
  private readonly children = new Map<string, string>();
  private commits = 0;

  constructor(
    private readonly board: EngineBoard,
    private readonly diedAt: (pid: number) => number | null,
  ) {}

  see(event: LoggedGuardEvent): void {
    const { sessionId } = event;
    const time = event.time ?? 0;
    const tenure = this.tenures.get(sessionId);
    switch (event.type) {
      case 'lock-acquired': {
        const fault =
          tenure &&
          this.stands(tenure, time) &&
          `${event.holder} took the lock while ${tenure.holder} was alive, with ${(tenure.endsAt - time) / 1000} s of its lease left.`;
        this.board.check('single-committer', fault || null);
        this.tenures.set(sessionId, { holder: event.holder, pid: event.pid, endsAt: time + LEASE_MS });
        this.commitsBefore.set(event.holder, this.commits);
        break;
      }
      case 'lock-renewed':
      case 'lock-released': {
        const isOwn = tenure?.holder === event.holder;
        const verb = event.type === 'lock-renewed' ? 'renewed' : 'released';
        this.board.check(
          'single-committer',
          isOwn ? null : `${event.holder} ${verb} a lock that was not its own.`,
        );
        if (event.type === 'lock-released') this.tenures.delete(sessionId);
        else if (tenure) tenure.endsAt = time + LEASE_MS;
        break;
      }
      case 'compaction-committed': {
        const isHeld = tenure?.holder === event.holder && this.stands(tenure, time);
        this.board.check(
          'single-committer',
          isHeld ? null : `${event.holder} committed without holding the lock.`,
        );
        this.board.check('no-fork', this.forkFault(sessionId, event.holder));
        this.commits++;
        break;
      }
      case 'session-rotated': {
        const first = this.children.get(sessionId);
        this.board.check(
          'no-fork',
          first ? `${sessionId} goes on both as ${first} and as ${event.childId}.` : null,
        );
        this.children.set(sessionId, event.childId);
        break;
      }
    }
  }

  private stands({ pid, endsAt }: Tenure, time: number): boolean {
    return time < endsAt && time < ((pid === null ? null : this.diedAt(pid)) ?? Infinity);
  }

  private forkFault(sessionId: string, holder: string | null): string | null {
    const child = this.children.get(sessionId);
    if (child) return `${holder} compacted ${sessionId}, which had already ended and gone on as ${child}.`;
    const isCurrent = this.commitsBefore.get(holder ?? '') === this.commits;
    return isCurrent ? null : `${holder} committed over a window that another compaction had replaced.`;
  }
}
