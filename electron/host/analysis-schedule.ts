/** A session that has not changed for this long has probably stopped growing. */
const QUIET_MS = 1500;
/** One that never stops is analysed this often all the same. */
const LONGEST_WAIT_MS = 30_000;
/** No session may take more than about a twentieth of a core. */
const REST_PER_WORK = 20;
const RETRY_MS = 60_000;

interface Watch {
  revision: number;
  changedAt: number;
  staleSince: number;
}

/** Decides when a session whose analysis is out of date gets a new one. */
export class AnalysisSchedule {
  private watches = new Map<string, Watch>();
  /** The revision last tried: an interrupted import stays stale, and is not tried again until it changes. */
  private readonly tried = new Map<string, number>();
  private readonly restsUntil = new Map<string, number>();

  /** The sessions to analyse now, and whether others are waiting for their turn. */
  take(stale: { id: string; revision: number }[], now: number): { due: string[]; waiting: boolean } {
    const watches = new Map<string, Watch>();
    const due: string[] = [];
    const staleIds = new Set(stale.map(({ id }) => id));
    for (const id of this.tried.keys()) if (!staleIds.has(id)) this.tried.delete(id);
    for (const [id, until] of this.restsUntil) if (until <= now) this.restsUntil.delete(id);
    for (const { id, revision } of stale) {
      if (this.tried.get(id) === revision) continue;
      const known = this.watches.get(id);
      const watch =
        known?.revision === revision
          ? known
          : { revision, changedAt: now, staleSince: known?.staleSince ?? now };
      const ripe = now - watch.changedAt >= QUIET_MS || now - watch.staleSince >= LONGEST_WAIT_MS;
      if (ripe && !this.restsUntil.has(id)) {
        due.push(id);
        this.tried.set(id, revision);
      } else {
        watches.set(id, watch);
      }
    }
    this.watches = watches;
    return { due, waiting: watches.size > 0 };
  }

  /** For a fault that was none of theirs: they are tried again even if they do not change. */
  retryLater(ids: string[], now: number): void {
    for (const id of ids) {
      this.tried.delete(id);
      this.restsUntil.set(id, now + RETRY_MS);
    }
  }

  finished(costsMs: Record<string, number>, now: number): void {
    for (const [id, costMs] of Object.entries(costsMs)) this.restsUntil.set(id, now + costMs * REST_PER_WORK);
  }
}
