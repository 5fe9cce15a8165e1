import type { Failure } from './errors';

export interface JobProgress {
  done: number;
  /** Null while the amount of work is unknown. */
  total: number | null;
  /** What is being worked on now, such as a file's name. */
  detail?: string;
  /** Sessions that can already be opened; the first is the one to show. */
  sessionIds?: string[];
}

/** Long work that runs in its own thread, reports progress and can be cancelled. */
export interface Job<Result = unknown> {
  id: string;
  kind: string;
  label: string;
  state: 'running' | 'done' | 'failed' | 'cancelled';
  /** Housekeeping that nobody asked for: not shown unless it fails. */
  background: boolean;
  progress: JobProgress;
  result: Result | null;
  error: Failure | null;
}
