import { createParser } from 'eventsource-parser';
import {
  asArray,
  asCount,
  asObject,
  asObjects,
  asString,
  isObject,
  type JsonObject,
  parseJson,
} from '../../support/json';
import type { Protocol } from '../protocol';

export interface AssembledReply {
  /** What the API would have answered without streaming. A failure is in its `error`. */
  body: JsonObject;
  /** False for a stream that lacks its end, and for a text that is no reply. */
  isWhole: boolean;
}

/** Reads a reply, whether it was streamed or not. */
export function assembleReply(protocol: Protocol, text: string): AssembledReply {
  const document = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  if (isObject(document) && protocol !== 'gemini') return { body: document, isWhole: true };
  const events = document ? [document].flat().filter(isObject) : eventsIn(text);
  const { body, isWhole } = ASSEMBLERS[protocol](events);
  const failure = events.findLast(({ type, error }) => type === 'error' || error);
  return {
    body: failure ? { ...body, error: failure.error ?? failure } : body,
    isWhole: isWhole || isObject(document),
  };
}

function eventsIn(text: string): JsonObject[] {
  const events: JsonObject[] = [];
  const onEvent = ({ data }: { data: string }): void =>
    void events.push(data === '[DONE]' ? { done: true } : asObject(parseJson(data)));
  // Some servers leave out the last blank line.
  createParser({ onEvent }).feed(`${text}\n\n`);
  return events;
}

/** Parts of a reply, each under the number that the stream gives it. */
class Numbered {
  private readonly parts = new Map<number, JsonObject>();

  get size(): number {
    return this.parts.size;
  }

  at(index: unknown): JsonObject {
    const number = asCount(index) ?? 0;
    const part = this.parts.get(number) ?? {};
    this.parts.set(number, part);
    return part;
  }

  all(): JsonObject[] {
    return [...this.parts].sort(([a], [b]) => a - b).map(([, part]) => part);
  }
}

function extend(target: JsonObject, field: string, piece: unknown): void {
  if (typeof piece === 'string') target[field] = (asString(target[field]) ?? '') + piece;
}

function stated(fields: unknown): JsonObject {
  return Object.fromEntries(
    Object.entries(asObject(fields)).filter(([, value]) => value != null && value !== ''),
  );
}

function anthropic(events: JsonObject[]): AssembledReply {
  let body: JsonObject = {};
  const blocks = new Numbered();
  for (const { type, index, message, content_block: start, delta, usage } of events) {
    if (type === 'message_start') body = asObject(message);
    else if (type === 'content_block_start') Object.assign(blocks.at(index), asObject(start));
    else if (type === 'content_block_delta') {
      for (const field of ['text', 'thinking', 'signature', 'partial_json', 'content'])
        extend(blocks.at(index), field, asObject(delta)[field]);
    } else if (type === 'message_delta')
      body = { ...body, ...asObject(delta), usage: { ...asObject(body.usage), ...counted(usage) } };
  }
  const content = blocks
    .all()
    .map(({ partial_json: json, ...block }) =>
      json ? { ...block, input: parseJson(`${json}`) ?? json } : block,
    );
  const isWhole = Boolean(body.stop_reason) || events.some(({ type }) => type === 'message_stop');
  return { body: { role: 'assistant', ...body, content }, isWhole };
}

/** Gateways repeat the input's size as 0 at the end. */
function counted(usage: unknown): JsonObject {
  return Object.fromEntries(Object.entries(asObject(usage)).filter(([, value]) => value));
}

function chat(events: JsonObject[]): AssembledReply {
  const body: JsonObject = {};
  const message: JsonObject = { role: 'assistant', content: null };
  const calls = new Numbered();
  let finish: unknown = null;
  for (const { choices, done: _done, ...rest } of events) {
    Object.assign(body, stated(rest));
    const choice = asObject(asArray(choices).find((each) => !asObject(each).index));
    const delta = asObject(choice.delta);
    finish = choice.finish_reason || finish;
    for (const field of ['content', 'refusal', 'reasoning', 'reasoning_content'])
      extend(message, field, delta[field]);
    for (const { index, function: given, ...fields } of asObjects(delta.tool_calls)) {
      const call = calls.at(index ?? (fields.id ? calls.size : calls.size - 1));
      const { arguments: piece, ...named } = stated(given);
      Object.assign(call, stated(fields), {
        function: { arguments: '', ...asObject(call.function), ...named },
      });
      extend(call.function as JsonObject, 'arguments', piece);
    }
  }
  if (calls.size > 0) message.tool_calls = calls.all();
  return {
    body: { ...body, choices: [{ index: 0, message, finish_reason: finish }] },
    isWhole: finish !== null || events.some(({ done }) => done),
  };
}

function responses(events: JsonObject[]): AssembledReply {
  let body: JsonObject = {};
  const output: unknown[] = [];
  let unfinished = '';
  for (const { type, response, item, delta } of events) {
    if (isObject(response)) body = { ...body, ...response };
    if (type === 'response.output_text.delta') unfinished += asString(delta) ?? '';
    if (type !== 'response.output_item.done') continue;
    output.push(item);
    if (asObject(item).type === 'message') unfinished = '';
  }
  if (unfinished)
    output.push({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: unfinished }] });
  return {
    // Codex's server leaves the items out of its last event.
    body: asArray(body.output).length > 0 ? body : { ...body, output },
    isWhole: events.some(({ type }) => type === 'response.completed' || type === 'response.incomplete'),
  };
}

function gemini(events: JsonObject[]): AssembledReply {
  const body: JsonObject = {};
  const parts: JsonObject[] = [];
  let finishReason: unknown;
  for (const event of events) {
    const { candidates, ...rest } = asObject(event.response ?? event);
    Object.assign(body, rest);
    const candidate = asObject(asArray(candidates)[0]);
    finishReason = candidate.finishReason ?? finishReason;
    for (const part of asObjects(asObject(candidate.content).parts)) {
      const last = parts.at(-1);
      const goesOn =
        typeof part.text === 'string' && typeof last?.text === 'string' && !last.thought === !part.thought;
      if (goesOn) extend(last, 'text', part.text);
      else parts.push({ ...part });
    }
  }
  return {
    body: { ...body, candidates: [{ content: { role: 'model', parts }, finishReason }] },
    isWhole: finishReason !== undefined,
  };
}

const ASSEMBLERS: Record<Protocol, (events: JsonObject[]) => AssembledReply> = {
  anthropic,
  'openai-chat': chat,
  'openai-responses': responses,
  gemini,
};
