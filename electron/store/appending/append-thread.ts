import { basename } from 'node:path';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { type Failure, MemscopeError } from '../../../shared/model/errors';
import { workerPath } from '../../support/workers';
import type { Store } from '../store';
import { Overtaken, type SourceAppend } from './source-append';

/** A larger append is not worth the memory of a copy. */
const MOST_APPEND_BYTES = 4 * 1024 * 1024;
const BUFFER_STEP_BYTES = 512 * 1024;
/** A blocked thread cannot hear that another has died. Far longer than a wait for the lock. */
const SILENCE_LIMIT_MS = 120_000;

export interface ThreadSetup {
  folder: string;
  file: string;
  synchronous: number;
  port: MessagePort;
  /** Counts the answers, so that they can be waited for without the event loop. */
  answers: Int32Array;
}

export type Answer =
  | { type: 'ready' }
  | { type: 'committed'; buffer: ArrayBuffer }
  | { type: 'overtaken' }
  | ({ type: 'failed' } & Failure);

/** Commits appends in order on a connection of its own. After one fails it commits no more. */
export class AppendThread {
  private readonly port: MessagePort;
  private readonly answers = new Int32Array(new SharedArrayBuffer(4));
  private readonly exited: Promise<void>;
  /** The size of each append that is not yet committed. */
  private readonly sizes: number[] = [];
  /** Sent back by the thread. New ones would each cost page faults, and together full collections. */
  private readonly buffers: ArrayBuffer[] = [];
  private isReady = false;
  private failure: Error | null = null;
  private wake: (() => void) | null = null;

  constructor({ db, folder }: Store) {
    const { port1, port2 } = new MessageChannel();
    const workerData: ThreadSetup = {
      folder,
      file: basename(db.name),
      synchronous: db.pragma('synchronous', { simple: true }) as number,
      port: port2,
      answers: this.answers,
    };
    this.port = port1.on('message', (answer: Answer) => this.hear(answer));
    const worker = new Worker(workerPath('append'), { workerData, transferList: [port2] });
    // If it cannot even start, it is never ready, and the caller goes on committing by itself.
    worker.on('error', () => undefined);
    this.exited = new Promise<void>((resolve) => worker.once('exit', () => resolve(this.onExit())));
  }

  get pending(): number {
    return this.sizes.length;
  }

  takes({ bytes }: SourceAppend): boolean {
    return this.isReady && bytes.length <= MOST_APPEND_BYTES;
  }

  /** Copies all that it is given. */
  send(append: SourceAppend): void {
    const { length } = append.bytes;
    const buffer = this.bufferFor(length);
    const bytes = Buffer.from(buffer, 0, length);
    append.bytes.copy(bytes);
    this.sizes.push(length);
    this.port.postMessage({ ...append, bytes }, [buffer]);
  }

  /** Waits until no more than this is left to commit. Throws why an append failed. */
  async within(pendingBytes: number): Promise<void> {
    while (!this.failure && this.sizes.reduce((sum, size) => sum + size, 0) > pendingBytes) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    if (this.failure) throw this.failure;
  }

  /** Blocks until all that was sent is committed. Throws why an append failed. */
  drain(): void {
    for (;;) {
      const heard = Atomics.load(this.answers, 0);
      this.hearAll();
      if (this.failure) throw this.failure;
      if (this.pending === 0) return;
      if (Atomics.wait(this.answers, 0, heard, SILENCE_LIMIT_MS) === 'timed-out') this.failure = stopped();
    }
  }

  /** It first commits what it was sent, and closes its own connection. */
  async close(): Promise<void> {
    this.port.postMessage('close');
    await this.exited;
    this.port.close();
  }

  private hear(answer: Answer): void {
    if (answer.type === 'ready') this.isReady = true;
    else if (answer.type === 'overtaken') this.failure = new Overtaken();
    else if (answer.type === 'failed') this.failure = new MemscopeError(answer.kind, answer.message);
    else {
      this.sizes.shift();
      this.buffers.push(answer.buffer);
    }
    this.wake?.();
  }

  private hearAll(): void {
    for (let next = receiveMessageOnPort(this.port); next; next = receiveMessageOnPort(this.port))
      this.hear(next.message as Answer);
  }

  private onExit(): void {
    this.hearAll();
    this.isReady = false;
    if (this.pending > 0) this.failure ??= stopped();
    this.wake?.();
  }

  private bufferFor(length: number): ArrayBuffer {
    const spare = this.buffers.pop();
    if (spare && spare.byteLength >= length) return spare;
    return new ArrayBuffer((Math.floor(length / BUFFER_STEP_BYTES) + 2) * BUFFER_STEP_BYTES);
  }
}

function stopped(): MemscopeError {
  return new MemscopeError(
    'internal',
    'The thread that writes to the store has stopped. What was stored is safe: import the log again to go on.',
  );
}
