import type { Step } from '../../shared/model/step';

export interface FlushRequest {
  sessionId: string;
  /** The window as the model sees it, oldest first; a pruned step holds its stub. Not to be changed. */
  messages: readonly Step[];
  reason: 'compaction' | 'session-end';
  signal: AbortSignal;
}

/** Saves what should outlast the window. It runs under the lock, before the summary is written. */
export interface FlushHook {
  /** The flush model's context, or null if there is none. A throw means that it cannot be resolved. */
  contextTokens(): number | null;
  /** A rejection is recorded as a warning, and never blocks the compaction. */
  flush(request: FlushRequest): Promise<void>;
}
