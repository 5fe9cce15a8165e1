import type { Review } from '../../shared/model/review';
import type { ProcessId } from '../support/processes';
import { SESSION_KEY } from './sessions';
import type { Store } from './store';

export interface Reviewer {
  host: string;
  pid: number;
  /** Null while a page is connected. */
  leftAt: number | null;
}

/** Reviews live in the store, since the holder that waits and the page that decides can be two processes. */
export class ReviewRows {
  constructor(private readonly store: Store) {}

  find(id: string): Review | null {
    return this.select('id = ?', id)[0] ?? null;
  }

  /** Oldest first. */
  open(): Review[] {
    return this.select('is_open = 1 ORDER BY opened_at');
  }

  /** An open one comes first: a session has at most one. */
  latestIn(sessionId: string): Review | null {
    const order = 'ORDER BY is_open DESC, opened_at DESC, rowid DESC LIMIT 1';
    return this.select(`session = ${SESSION_KEY} ${order}`, sessionId)[0] ?? null;
  }

  latestClosed(limit: number): Review[] {
    return this.select('is_open = 0 ORDER BY opened_at DESC LIMIT ?', limit);
  }

  save(review: Review): void {
    const sql = `INSERT OR REPLACE INTO reviews VALUES (?, ${SESSION_KEY}, ?, ?, ?)`;
    const { id, sessionId, openedAt, closed } = review;
    this.store.run(sql, id, sessionId, openedAt, Number(!closed), JSON.stringify(review));
  }

  /** Reads and writes in one transaction, so that no other process's change is lost. */
  update(id: string, change: (review: Review) => Partial<Review>): Review | null {
    return this.store.write(() => {
      const review = this.find(id);
      const changed = review && { ...review, ...change(review) };
      if (changed) this.save(changed);
      return changed;
    });
  }

  reviewers(): Reviewer[] {
    return this.store.all('SELECT host, pid, left_at AS leftAt FROM reviewers');
  }

  saveReviewer({ host, pid, leftAt }: Reviewer): void {
    this.store.run('INSERT OR REPLACE INTO reviewers VALUES (?, ?, ?)', host, pid, leftAt);
  }

  removeReviewer({ host, pid }: Reviewer): void {
    this.store.run('DELETE FROM reviewers WHERE host = ? AND pid = ?', host, pid);
  }

  /** The processes that hold an agent's request up in a session. */
  waitingRequests(sessionId: string): ProcessId[] {
    const sql = `SELECT host, pid FROM waiting_requests WHERE session = ${SESSION_KEY}`;
    return this.store.all(sql, sessionId);
  }

  addWaitingRequest(ticket: string, sessionId: string, { host, pid }: ProcessId): void {
    this.store.run(
      `INSERT INTO waiting_requests VALUES (?, ${SESSION_KEY}, ?, ?)`,
      ticket,
      sessionId,
      host,
      pid,
    );
  }

  removeWaitingRequest(ticket: string): void {
    this.store.run('DELETE FROM waiting_requests WHERE ticket = ?', ticket);
  }

  private select(condition: string, ...values: unknown[]): Review[] {
    const reviews = this.store.values<string>(`SELECT review FROM reviews WHERE ${condition}`, ...values);
    return reviews.map((review) => JSON.parse(review));
  }
}
