import type { Breaker, Cooldown, GuardState, Lock } from '../../../shared/model/guards';
import { SESSION_KEY } from '../sessions';
import type { Store } from '../store';

type GuardTable = 'guard_locks' | 'guard_cooldowns' | 'guard_breakers' | 'guard_rests';

/** The guards of one session, whoever wrote it. Setting one to null removes it. */
export class GuardRows {
  constructor(
    private readonly store: Store,
    private readonly sessionId: string,
  ) {}

  read(): GuardState {
    const restUntil = this.get<{ until: number }>('guard_rests', 'until')?.until ?? null;
    return { lock: this.lock(), cooldown: this.cooldown(), breaker: this.breaker(), restUntil };
  }

  replace(state: GuardState): void {
    this.store.write(() => {
      this.setLock(state.lock);
      this.setCooldown(state.cooldown);
      this.setBreaker(state.breaker);
      this.setRest(state.restUntil);
    });
  }

  lock(): Lock | null {
    return this.get('guard_locks', 'holder, pid, host, acquired_at AS acquiredAt, expires_at AS expiresAt');
  }

  cooldown(): Cooldown | null {
    return this.get('guard_cooldowns', 'until, reason, strikes');
  }

  breaker(): Breaker | null {
    const row = this.get<Breaker>('guard_breakers', 'tripped, ineffective, fallbacks, probe_at AS probeAt');
    return row && { ...row, tripped: Boolean(row.tripped) };
  }

  setLock(lock: Lock | null): void {
    this.set('guard_locks', lock && [lock.holder, lock.pid, lock.host, lock.acquiredAt, lock.expiresAt]);
  }

  setCooldown(cooldown: Cooldown | null): void {
    this.set('guard_cooldowns', cooldown && [cooldown.until, cooldown.reason, cooldown.strikes]);
  }

  setBreaker(breaker: Breaker | null): void {
    const values = breaker && [
      Number(breaker.tripped),
      breaker.ineffective,
      breaker.fallbacks,
      breaker.probeAt,
    ];
    this.set('guard_breakers', values);
  }

  setRest(until: number | null): void {
    this.set('guard_rests', until === null ? null : [until]);
  }

  private get<Row>(table: GuardTable, columns: string): Row | null {
    const sql = `SELECT ${columns} FROM ${table} WHERE session = ${SESSION_KEY}`;
    return this.store.get<Row>(sql, this.sessionId) ?? null;
  }

  private set(table: GuardTable, values: (string | number | null)[] | null): void {
    const sql = values
      ? `INSERT OR REPLACE INTO ${table} SELECT key${', ?'.repeat(values.length)} FROM sessions WHERE id = ?`
      : `DELETE FROM ${table} WHERE session = ${SESSION_KEY}`;
    this.store.run(sql, ...(values ?? []), this.sessionId);
  }
}

/** The ids of the sessions that have any guard, in force or not. */
export function guardedSessionIds(store: Store): string[] {
  const sql = `SELECT id FROM sessions WHERE key IN (
    SELECT session FROM guard_locks UNION SELECT session FROM guard_cooldowns
    UNION SELECT session FROM guard_breakers UNION SELECT session FROM guard_rests)`;
  return store.values(sql);
}
