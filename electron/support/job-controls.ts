import type { JobProgress } from '../../shared/model/job';

/** What long work is given by whoever runs it. */
export interface JobControls {
  /** Aborts on cancel, which the work can only notice if it yields to the event loop now and then. */
  signal: AbortSignal;
  report(progress: JobProgress): void;
}
