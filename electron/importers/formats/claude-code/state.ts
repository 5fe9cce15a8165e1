export interface ClaudeState {
  /** Every `sessionId` in the file, the first first. Resuming can add one. */
  sessionIds: string[];
  /** The subagents that tool results have named. */
  agentIds: string[];
  /** The file holds more than a subagent. */
  hasMain: boolean;
  title: { text: string; rank: number } | null;
  /** How many subagents without an id the file has held. */
  sidechains: number;
}

/** A subagent has its parent's `sessionId`, and needs an id of its own. */
export function subagentId(sessionId: string, agentId: string): string {
  return `${sessionId}:agent-${agentId}`;
}
