import type { WindowFormats } from '../../shared/api/agent';
import { asArray, asObject, asObjects, asString, type JsonObject } from '../support/json';

/** What a live agent appended for one step, kept so that it can be handed back unchanged. */
export interface Original {
  message: JsonObject;
  /** For a message that makes several steps: which one this is, and where its content stood. */
  piece?: { index: number; places: number[] };
  /** What comes before the message is no longer what the model read when it wrote it. */
  historyChanged?: boolean;
}

const OPENAI_PART = /^(?:image_url|video_url|file|refusal|(?:input|output)_\w+)$/;
const ANTHROPIC_PART =
  /^(?:image|document|search_result|container_upload|redacted_thinking|\w*tool_(?:use|result))$/;
const OPENAI_FIELD =
  /^(?:name|refusal|annotations|audio|(?:tool|function)_calls?|reasoning\w*|thinking_blocks|extra_content|provider_specific_fields)$/;

export function partsOf(message: JsonObject): JsonObject[] {
  return asObjects(message.content);
}

/** Null for a message that both APIs take as it is, such as plain text. */
export function formatOf({ message, piece }: Original): keyof WindowFormats | null {
  const { role, content } = message;
  if (piece) return 'anthropic';
  if (role === 'tool' || role === 'developer' || content == null || asArray(message.tool_calls).length > 0)
    return 'openai';
  const parts = partsOf(message);
  if (parts.some(isAnthropicPart)) return 'anthropic';
  const isOpenAi =
    parts.some(({ type }) => OPENAI_PART.test(asString(type) ?? '')) ||
    Object.keys(message).some((field) => OPENAI_FIELD.test(field));
  return isOpenAi ? 'openai' : null;
}

function isAnthropicPart(part: JsonObject): boolean {
  return (
    ANTHROPIC_PART.test(asString(part.type) ?? '') || typeof part.thinking === 'string' || 'citations' in part
  );
}

/** Anthropic packs tool results into a user's message. Each is a step, and the rest is one more. */
export function toOriginals(message: JsonObject): Original[] {
  // A whole response of Anthropic's has fields that its API refuses in a request.
  if (message.type === 'message' && 'stop_reason' in message) {
    return [{ message: { role: message.role, content: message.content } }];
  }
  const parts = message.role === 'user' ? partsOf(message) : [];
  const results = [...parts.keys()].filter((place) => parts[place]?.type === 'tool_result');
  const rest = [...parts.keys()].filter((place) => parts[place]?.type !== 'tool_result');
  if (results.length === 0) return [{ message }];
  return [...results.map((place) => [place]), rest]
    .filter((places) => places.length > 0)
    .map((places, index) => ({
      message: { ...message, content: places.map((place) => parts[place]) },
      piece: { index, places },
    }));
}

/** Undoes `toOriginals`, for the pieces that are left. Content that has no place goes first. */
export function joinOriginals(originals: readonly Original[]): JsonObject {
  const content = originals
    .flatMap(({ message, piece }) =>
      partsOf(message).map((part, index) => ({ part, place: piece?.places[index] ?? -1 })),
    )
    .sort((a, b) => a.place - b.place)
    .map(({ part }) => part);
  return { ...originals[0]?.message, content };
}

export function isToolResult({ message }: Original): boolean {
  return message.role === 'tool' || (message.role === 'user' && partsOf(message)[0]?.type === 'tool_result');
}

/** The calls that the agent has to answer. The provider answers the others itself. */
export function clientCallIds({ message }: Original): string[] {
  const uses = partsOf(message).filter(({ type }) => type === 'tool_use');
  return [...asArray(message.tool_calls), ...uses].map((call) => asString(asObject(call).id) ?? '');
}

/** A tool result that was masked or cut short, with all else about it as it was. */
export function withResultText(original: Original, text: string): Original {
  const { message } = original;
  const content = message.role === 'tool' ? text : [{ ...partsOf(message)[0], content: text }];
  return { ...original, message: { ...message, content } };
}
