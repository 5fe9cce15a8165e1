import { Worker } from 'node:worker_threads';
import type { Push } from '../../../shared/api/contract';
import type { Failure, Reply } from '../../../shared/model/errors';
import {
  crashFailure,
  type FromGroup,
  type GroupNotice,
  type GroupRequest,
  type GroupSetup,
} from './protocol';

export interface GroupOptions {
  file: string;
  /** Asked at every start, so that a restarted group learns how things stand now. */
  setup(): GroupSetup;
  onPush(push: Push): void;
  onCrash(failure: Failure): void;
}

const FIRST_RESTART_MS = 100;
const SLOWEST_RESTART_MS = 30_000;
const CLOSE_GRACE_MS = 7000;
const CLOSED: Failure = { kind: 'disconnected', message: 'Memscope is closing.' };

/** One group's thread, as the host sees it. A crash fails the calls in flight; then a new thread takes over. */
export class GroupThread {
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private worker: Worker | undefined;
  private nextId = 0;
  private restartMs = FIRST_RESTART_MS;
  private restart: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly options: GroupOptions) {
    this.start();
  }

  request(request: GroupRequest): Promise<Reply> {
    return this.isClosed ? Promise.resolve({ ok: false, error: CLOSED }) : this.send(request);
  }

  /** Ends the pause after a crash, if there is one. */
  wake(): void {
    if (!this.worker) void this.request({ type: 'open' });
  }

  notify(notice: GroupNotice): void {
    if (!this.isClosed) this.worker?.postMessage(notice);
  }

  async close(): Promise<void> {
    const worker = this.isClosed ? undefined : this.worker;
    this.isClosed = true;
    clearTimeout(this.restart);
    if (!worker) return;
    const timer = setTimeout(() => void worker.terminate(), CLOSE_GRACE_MS);
    await this.send({ type: 'close' });
    clearTimeout(timer);
    await worker.terminate();
  }

  private send(request: GroupRequest): Promise<Reply> {
    const id = this.nextId++;
    return new Promise((resolve) => {
      (this.worker ?? this.start()).postMessage({ ...request, id });
      this.waiting.set(id, resolve);
    });
  }

  private start(): Worker {
    const worker = new Worker(this.options.file, { workerData: this.options.setup() });
    const startedAt = performance.now();
    let cause: unknown;
    worker.on('message', (message: FromGroup) => {
      if (message.type === 'push') return this.options.onPush(message.push);
      this.waiting.get(message.id)?.(message.reply);
      this.waiting.delete(message.id);
    });
    worker.on('error', (error) => {
      console.error(error);
      cause = error;
    });
    worker.on('exit', (code) => {
      if (performance.now() - startedAt > SLOWEST_RESTART_MS) this.restartMs = FIRST_RESTART_MS;
      this.onExit(cause ?? `exit code ${code}`);
    });
    this.worker = worker;
    return worker;
  }

  private onExit(cause: unknown): void {
    const error = this.isClosed ? CLOSED : crashFailure(cause);
    this.worker = undefined;
    for (const resolve of this.waiting.values()) resolve({ ok: false, error });
    this.waiting.clear();
    if (this.isClosed) return;
    this.options.onCrash(error);
    // A call starts a thread at once. Without one, a group that keeps crashing is tried ever more slowly.
    clearTimeout(this.restart);
    this.restart = setTimeout(() => void this.request({ type: 'open' }), this.restartMs);
    this.restartMs = Math.min(this.restartMs * 2, SLOWEST_RESTART_MS);
  }
}
