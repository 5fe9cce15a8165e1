import type { AgentCompaction } from '../api/agent';
import type { FailureReason, SkipReason } from './guards';

/** A part of the window that a compaction has to leave. */
export interface KeptPart {
  part: 'overhead' | 'system' | 'head' | 'summary' | 'user-message' | 'tail';
  tokens: number;
}

export const KEPT_PART_NAMES: Record<KeptPart['part'], string> = {
  overhead: 'unlogged system prompt and tools',
  system: 'system prompt',
  head: 'first messages',
  summary: 'summary and pinned facts',
  'user-message': 'last user message',
  tail: 'recent messages',
};

/** What an agent is told, and more. After a rotation `sessionId` is the child. */
export interface CompactionResult extends AgentCompaction {
  reason: SkipReason | FailureReason | null;
  /** The compaction's step, in the session that was compacted. */
  step: number | null;
  /** What could not be cut, largest first, when a commit left the window over its target. */
  overTarget: KeptPart[] | null;
}
