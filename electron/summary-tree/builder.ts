import { MemscopeError } from '../../shared/model/errors';
import type { NodeOrigin, TreeSettings } from '../../shared/model/tree';
import type { CallRecord } from '../store/tree/rows';
import type { Clock } from '../support/clock';
import { BuildQueue } from './build-queue';
import type { TreeNode } from './forest';
import { type NodeSummarizer, summarizeNode } from './node-summarizer';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 300_000;

export interface BuildOptions {
  summarizer: NodeSummarizer;
  clock: Clock;
  /** After this many failed calls for one node, building stops with that error. By default it never does. */
  maxFailures?: number;
}

/** The tree, as its builder sees it. */
export interface BuildSite {
  sourceOf(node: TreeNode): string;
  fits(source: string): boolean;
  /** The counts of messages and of built nodes now, and the context that they imply. */
  contextFor(node: TreeNode): { messages: number; built: number; render(): string };
  finish(node: TreeNode, text: string, origin: NodeOrigin, call: CallRecord | null): void;
}

/** Works through the ready nodes with a bounded number of calls, and retries the calls that fail. */
export class Builder {
  readonly queue: BuildQueue;
  private readonly stopper = new AbortController();
  private readonly failures = new Map<TreeNode, number>();
  private readonly retries = new Set<() => void>();
  private waiters: { resolve(): void; reject(reason: unknown): void }[] = [];
  private calls = 0;
  private stopped = false;

  constructor(
    private readonly site: BuildSite,
    private readonly settings: TreeSettings,
    private readonly options: BuildOptions,
  ) {
    this.queue = new BuildQueue(settings.concurrency);
  }

  get idle(): boolean {
    return this.calls === 0 && this.retries.size === 0;
  }

  /** Starts what is ready. Building goes on by itself until nothing is left. */
  start(): void {
    if (this.stopped) return;
    try {
      while (this.calls < this.settings.concurrency) {
        const node = this.queue.take();
        if (!node) break;
        const source = this.site.sourceOf(node);
        if (this.site.fits(source)) this.finish(node, source, 'verbatim', null);
        else this.call(node, source);
      }
    } catch (error) {
      this.stop(error);
    }
    if (this.idle) for (const waiter of this.waiters.splice(0)) waiter.resolve();
  }

  settled(): Promise<void> {
    if (this.stopped) return Promise.reject(this.stopper.signal.reason);
    if (this.idle) return Promise.resolve();
    return new Promise((resolve, reject) => this.waiters.push({ resolve, reject }));
  }

  /** Calls in flight are dropped; their nodes stay unbuilt until the tree is opened again. */
  stop(reason: unknown = new MemscopeError('cancelled', 'The summary tree was closed.')): void {
    if (this.stopped) return;
    this.stopped = true;
    this.stopper.abort(reason);
    for (const cancel of this.retries) cancel();
    for (const waiter of this.waiters.splice(0)) waiter.reject(reason);
  }

  throwIfStopped(): void {
    if (this.stopped) throw this.stopper.signal.reason;
  }

  private call(node: TreeNode, source: string): void {
    const { messages, built, render } = this.site.contextFor(node);
    const { nodeBytes: limitBytes } = this.settings;
    const request = { node, source, limitBytes, context: render, oversized: [], signal: this.stopper.signal };
    this.calls++;
    summarizeNode(this.options.summarizer, request).then(
      ({ text, origin, oversized }) =>
        this.afterCall(() => this.finish(node, text, origin, { messages, built, oversized })),
      (error: unknown) => this.afterCall(() => this.retryLater(node, error)),
    );
  }

  private afterCall(handle: () => void): void {
    if (this.stopped) return;
    this.calls--;
    try {
      handle();
    } catch (error) {
      this.stop(error);
    }
    this.start();
  }

  private finish(node: TreeNode, text: string, origin: NodeOrigin, call: CallRecord | null): void {
    this.site.finish(node, text, origin, call);
    this.failures.delete(node);
    this.queue.built(node);
  }

  private retryLater(node: TreeNode, error: unknown): void {
    const failures = (this.failures.get(node) ?? 0) + 1;
    if (failures >= (this.options.maxFailures ?? Number.POSITIVE_INFINITY)) throw error;
    this.failures.set(node, failures);
    const cancel = this.options.clock.after(
      Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS),
      () => {
        this.retries.delete(cancel);
        this.queue.putBack(node);
        this.start();
      },
    );
    this.retries.add(cancel);
  }
}
