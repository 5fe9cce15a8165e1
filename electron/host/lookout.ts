import { replyOf } from './reply';

export interface Lookout {
  now(): void;
  /** Does nothing while a look is due or under way. */
  after(waitMs: number): void;
  close(): void;
}

/** Runs a service's `look`, never two at once. It gives the time until the next, or null to wait to be asked. */
export function lookout(look: () => Promise<number | null>): Lookout {
  let timer: NodeJS.Timeout | undefined;
  let closed = false;

  async function now(): Promise<void> {
    const next = await replyOf(look);
    timer = undefined;
    if (next.ok && next.value !== null) after(next.value);
  }
  function after(waitMs: number): void {
    if (!closed) timer ??= setTimeout(now, waitMs).unref();
  }
  function close(): void {
    closed = true;
    clearTimeout(timer);
  }
  return { now, after, close };
}
