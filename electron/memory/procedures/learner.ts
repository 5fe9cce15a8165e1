import type { LearnLimits, LearnSegment } from '../../../shared/model/procedures';
import type { Toolbox } from './toolbox';

export interface SegmentTask {
  segment: LearnSegment;
  segments: number;
  text: string;
  /** The trajectory's path. */
  path: string;
  previousSummary: string;
  limits: LearnLimits;
  tools: Toolbox;
  signal: AbortSignal | undefined;
}

/** Writes through the tools and answers with the new rolling summary. Rejects unless the segment is complete. */
export type Learner = (task: SegmentTask) => Promise<string>;
