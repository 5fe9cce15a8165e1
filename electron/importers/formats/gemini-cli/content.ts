import type { BlockKind } from '../../../../shared/model/content';
import type { ModelCall } from '../../../../shared/model/step';
import {
  asCount,
  asObject,
  asObjects,
  asString,
  isObject,
  type JsonObject,
  objectsIn,
} from '../../../support/json';
import { type BlockDraft, textBlocks } from '../../../wire/blocks';
import { partsOf, spokenPart, toolCall, toolResult } from '../../../wire/read/gemini';

const INJECTED_START = /^\s*(<session_context>|<hook_context>|This is the Gemini CLI\.)/;
const SNAPSHOT = /^\s*(<scratchpad>[\s\S]*?<\/scratchpad>\s*)?(```xml\s*)?<state_snapshot>/;

/** What a message says, without its tool results. */
export function spokenBlocks(message: JsonObject): BlockDraft[] {
  const parts = partsOf(message.content);
  const said = parts.flatMap(spokenPart);
  if (message.type === 'user') return textBlocks(userKind(asString(said[0]) ?? ''), said);
  const thoughts = asObjects(message.thoughts).flatMap((thought) =>
    [asString(thought.subject), asString(thought.description)].filter(Boolean),
  );
  const listed = objectsIn(message.toolCalls);
  const calls = listed.length > 0 ? listed : parts.map((part) => part.functionCall).filter(isObject);
  const thinking = textBlocks('thinking', thoughts).map((block) => ({ ...block, unsent: true }));
  return [...thinking, ...textBlocks('reply', said), ...calls.map(toolCall)];
}

/** Results are logged beside their calls, and some versions repeat them in a user's message. */
export function resultBlocks(message: JsonObject): BlockDraft[] {
  if (message.type === 'user') {
    const responses = partsOf(message.content).map((part) => part.functionResponse);
    return responses
      .filter(isObject)
      .map((response) => toolResult(response, [{ functionResponse: response }]));
  }
  const calls = objectsIn(message.toolCalls);
  return calls.filter((call) => call.result).map((call) => toolResult(call, partsOf(call.result)));
}

export function geminiCall(message: JsonObject): ModelCall {
  const tokens = asObject(message.tokens);
  const output = asCount(tokens.output);
  return {
    contextTokens: asCount(tokens.input) ?? 0,
    cachedTokens: asCount(tokens.cached),
    cacheWriteTokens: null,
    outputTokens: output === null ? null : output + (asCount(tokens.thoughts) ?? 0),
    model: asString(message.model) ?? null,
  };
}

export function userKind(text: string): BlockKind {
  if (SNAPSHOT.test(text)) return 'summary';
  return INJECTED_START.test(text) ? 'injected' : 'prompt';
}
