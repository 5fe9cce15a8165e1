import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { workerPath } from '../support/workers';
import type { Database } from './sqlite';

/** A shorter write is over before a thread has started. */
const START_AFTER_BYTES = 8 * 1024 * 1024;
/** The write-ahead log starts over only if nothing is written while it is copied, so the writer pauses. */
const PAUSE_EVERY_BYTES = 32 * 1024 * 1024;

export interface CheckpointTarget {
  file: string;
  synchronous: number;
}

/**
 * During a long write, copies SQLite's write-ahead log into the database, and waits for the disk,
 * on another thread. If that thread fails, the writer's own connection does it again as usual.
 */
export class BackgroundCheckpoints {
  private worker: Worker | null = null;
  private pass: Promise<unknown> | null = null;
  private usualPages = 0;
  private bytesSincePause = 0;
  private ended = false;

  constructor(private readonly db: Database) {}

  /** Call after each commit, with about how much it wrote. */
  async committed(bytes: number): Promise<void> {
    this.bytesSincePause += bytes;
    if (this.ended || (!this.worker && this.bytesSincePause < START_AFTER_BYTES)) return;
    const mustCatchUp = this.bytesSincePause >= PAUSE_EVERY_BYTES;
    if (mustCatchUp) await this.pass;
    this.pass ??= this.runPass();
    if (!mustCatchUp) return;
    await this.pass;
    this.bytesSincePause = 0;
  }

  async end(): Promise<void> {
    await this.pass;
    const { worker } = this;
    this.handBack();
    if (!worker) return;
    // It closes its own connection: ending the thread from here could cut a write short.
    worker.postMessage('close');
    await once(worker, 'exit').catch(() => undefined);
  }

  private async runPass(): Promise<void> {
    const worker = this.worker ?? this.start();
    worker.postMessage('checkpoint');
    await once(worker, 'message').catch(() => this.handBack());
    this.pass = null;
  }

  private start(): Worker {
    const { db } = this;
    const synchronous = db.pragma('synchronous', { simple: true }) as number;
    const workerData: CheckpointTarget = { file: db.name, synchronous };
    this.usualPages = db.pragma('wal_autocheckpoint', { simple: true }) as number;
    this.worker = new Worker(workerPath('checkpoint'), { workerData });
    db.pragma('wal_autocheckpoint = 0');
    return this.worker;
  }

  private handBack(): void {
    if (this.worker && this.db.open) this.db.pragma(`wal_autocheckpoint = ${this.usualPages}`);
    this.worker = null;
    this.ended = true;
  }
}
