/** What live agents send and get. It imports nothing, since it is also published as the client's types. */

export const AGENT_API = '/api/v1';

/** The settings that an agent is most likely to change. `docs/engine.md` has the others. */
export interface AgentSettings {
  budgetTokens?: number;
  strategy?: 'summary' | 'mask' | 'hybrid' | 'truncate' | 'tree';
  review?: 'always' | 'manual-only' | 'never';
  summarizer?: 'offline' | 'model';
  commitMode?: 'in-place' | 'rotation';
  /** Zero is off. */
  idleSeconds?: number;
  [setting: string]: unknown;
}

export interface NewAgentSession {
  /** With the id of a session that exists, the agent goes on with that one. */
  id?: string;
  agent?: string;
  title?: string;
  project?: string;
  model?: string;
  settings?: AgentSettings;
}

/** A message in OpenAI's chat shape or in Anthropic's. It can have any other fields, which are kept. */
export interface AgentMessage {
  /** A message whose id is already stored is not stored again. */
  id?: string;
  role: 'system' | 'developer' | 'user' | 'assistant' | 'tool';
  content?: string | readonly object[] | null;
  tool_calls?: readonly object[] | null;
  tool_call_id?: string;
  /** Of the call that produced this message, as the provider reported it. */
  usage?: object | null;
  model?: string;
  /** Epoch milliseconds; now, unless given. */
  time?: number;
}

export interface Appended {
  /** After a rotation, not the id that was given. Either one can be used from then on. */
  sessionId: string;
  /** For each message that was sent, its first step. */
  messages: { step: number; duplicate: boolean }[];
}

export interface TextPart {
  type: 'text';
  text: string;
}

export interface OpenAiToolCall {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
}

export type OpenAiMessage =
  | { role: 'system'; content: string | TextPart[] }
  | { role: 'developer'; content: string | TextPart[] }
  | { role: 'user'; content: string | TextPart[] }
  | { role: 'assistant'; content: string | TextPart[] | null; tool_calls?: OpenAiToolCall[] }
  | { role: 'tool'; tool_call_id: string; content: string | TextPart[] };

export type AnthropicBlock =
  | TextPart
  | { type: 'tool_use'; id: string; name: string; input: Record<string, unknown> }
  | { type: 'tool_result'; tool_use_id: string; content: string; is_error?: boolean };

export interface AnthropicMessage {
  role: 'user' | 'assistant';
  content: string | AnthropicBlock[];
}

/** Messages come back as they were appended, so they can hold more than these types name. */
export interface WindowFormats {
  openai: { messages: OpenAiMessage[] };
  anthropic: { system?: TextPart[]; messages: AnthropicMessage[] };
}

export interface AgentCompaction {
  outcome: 'committed' | 'no-range' | 'refused' | 'failed' | 'rejected' | 'cancelled';
  sessionId: string;
  /** The guard that refused, or the kind of failure. */
  reason: string | null;
  /** One sentence on what happened. */
  message: string;
  /** Epoch milliseconds: when what stopped this run is due to end. */
  retryAt: number | null;
  tokensBefore: number;
  /** The same as before, unless it was committed. */
  tokensAfter: number;
  targetTokens: number;
  summary: string | null;
  /** The offline summarizer stood in for a model that failed. */
  fallback: boolean;
  /** Why the notes could not be saved first. That never stops a compaction. */
  flushError: string | null;
}

export type AgentWindow<Format extends keyof WindowFormats = keyof WindowFormats> = WindowFormats[Format] & {
  sessionId: string;
  /** The last reported prompt size plus an estimate of what came after it. */
  tokens: number;
  budgetTokens: number;
  triggerTokens: number;
  /** The compaction that this request started, however it ended. */
  compaction: AgentCompaction | null;
};

export interface CompactRequest {
  /** `overflow` after the provider refused a prompt as too long. */
  trigger?: 'manual' | 'overflow';
  /** What the summary should keep above all. */
  focus?: string;
  /** The agent's own summary; no summarizer is called. */
  summary?: string;
}

export interface AgentNotes {
  memory: string[];
  user: string[];
}

export interface AgentProcedure {
  filename: string;
  description: string;
  whenToUse: string;
  content: string;
  version: number;
}
