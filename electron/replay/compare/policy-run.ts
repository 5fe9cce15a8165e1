import type { WindowItem } from '../../../shared/model/window';

/** Part of a window: some of the session's own log, or a text that a policy wrote. */
export type Piece = WindowItem | { summary: string };

export interface CallSize {
  step: number;
  tokens: number;
  cachedTokens: number | null;
}

/** What a policy did with a session, or what the agent itself did. */
export interface PolicyRun {
  calls: CallSize[];
  /** For each compaction, the last step before it. */
  cuts: number[];
  triggerTokens: number | null;
  /** What the model could read when it, or the user, wrote a step. */
  windowBefore(step: number): Piece[];
}
