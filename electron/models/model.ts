import type { AssistantModelMessage } from 'ai';
import { MemscopeError } from '../../shared/model/errors';
import type { ModelFault } from '../../shared/model/models';
import type { JsonObject } from '../support/json';

export interface ToolCall {
  id: string;
  tool: string;
  /** As the model wrote it, and unchecked: text that is not JSON stays a string. */
  input: unknown;
}

export type ModelMessage =
  | { role: 'system' | 'user'; text: string }
  | { role: 'assistant'; text: string; toolCalls?: ToolCall[]; verbatim?: ModelReply['verbatim'] }
  | { role: 'tool'; text: string; callId: string; tool: string; isError?: boolean };

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: JsonObject;
}

export interface ModelRequest {
  messages: readonly ModelMessage[];
  tools?: readonly ToolSpec[];
  /** Never more than the model's own `maxOutputTokens`. */
  maxOutputTokens?: number;
  /** For a request that a model may fairly answer with nothing. */
  allowEmpty?: boolean;
  signal?: AbortSignal;
}

export interface ModelReply {
  text: string;
  toolCalls: ToolCall[];
  /** The reply with its reasoning and signatures, which providers want back along with the tools' results. */
  verbatim?: AssistantModelMessage[];
  inputTokens: number | null;
  outputTokens: number | null;
}

/** One call, with no retry and no tool loop: the caller owns both. */
export interface Model {
  readonly name: string;
  readonly contextTokens: number;
  readonly maxOutputTokens: number;
  /** Rejects only with a `ModelError`. A reply that is cut off or empty is one. */
  complete(request: ModelRequest): Promise<ModelReply>;
}

export class ModelError extends MemscopeError {
  constructor(
    readonly fault: ModelFault,
    message: string,
    /** The provider's `Retry-After`, if it sent one. */
    readonly retryAfterMs: number | null = null,
  ) {
    super(fault === 'cancelled' ? 'cancelled' : 'refused', message);
    this.name = 'ModelError';
  }
}
