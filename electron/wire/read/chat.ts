import { asArray, asObject, asString, isObject, type JsonObject } from '../../support/json';
import {
  type BlockDraft,
  callBlock,
  type Message,
  resultBlock,
  speakerOf,
  splitResults,
  textBlocks,
} from '../blocks';
import { anthropicBlocks } from './anthropic';
import { responseItem } from './responses';

/** A message or item of any of the three APIs, as the steps that it makes. Null if it is none. */
export function apiMessages(value: unknown): Message[] | null {
  if (!isObject(value)) return null;
  if (value.role === undefined) {
    const item = responseItem(value);
    return item && [item];
  }
  if (value.role === 'tool' || value.role === 'function')
    return [{ role: 'tool', blocks: [resultBlock(value.name, value.tool_call_id, value.content)] }];
  const speaker = speakerOf(value.role);
  if (!speaker) return null;
  const [role, kind] = speaker;
  const content = value.content || value.content_parts || value.refusal;
  const blocks = [
    ...textBlocks('thinking', asString(value.reasoning_content) ?? asString(value.reasoning)),
    ...anthropicBlocks(isObject(content) ? [content] : content, kind).filter(hasSubstance),
    ...chatToolCalls(value),
  ];
  return splitResults({ role, blocks });
}

export function chatToolCalls(message: JsonObject): BlockDraft[] {
  const calls = [...asArray(message.tool_calls), message.function_call].filter(isObject);
  return calls.map((call) => {
    const target = asObject(call.function ?? call.custom ?? call);
    return callBlock(target.name, call.id, target.arguments ?? target.input ?? target.args);
  });
}

export function hasSubstance({ kind, pieces, unreadable }: BlockDraft): boolean {
  return kind === 'tool-result' || unreadable === true || pieces.some((piece) => piece !== '');
}
