import type { ModelCall } from '../../../../shared/model/step';
import { asArray, asCount, asObject, asString, type JsonObject, parseJson } from '../../../support/json';
import { append } from '../../../support/lists';
import type { Span } from './spans';

const MODEL_OPERATIONS = new Set<unknown>(['chat', 'text_completion', 'generate_content']);
const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;
const NUMBERED_FIELD = /^(\d{1,6})\.(.+)$/;

/** What a model was sent and what it answered, as messages that `loggedMessages` reads. */
export interface Content {
  input: unknown[];
  output: unknown[];
  /** The exporter cut the messages short, so that they are no longer JSON. */
  isCut: boolean;
}

/** The spans of an agent or a tool only repeat what its calls to the model hold. */
export function isModelCall({ attributes }: Span): boolean {
  const operation = attributes['gen_ai.operation.name'] ?? attributes['llm.request.type'];
  if (operation !== undefined) return MODEL_OPERATIONS.has(operation) || operation === 'completion';
  return 'gen_ai.request.model' in attributes;
}

/** The input counts the cached tokens too. */
export function usageOf({ attributes }: Span): ModelCall {
  const count = (...names: string[]): number | null =>
    asCount(names.map((name) => attributes[`gen_ai.usage.${name}`]).find((it) => it !== undefined));
  return {
    contextTokens: count('input_tokens', 'prompt_tokens') ?? 0,
    cachedTokens:
      count('cache_read.input_tokens', 'cache_read_input_tokens') ??
      asCount(attributes['ai.usage.cachedInputTokens']),
    cacheWriteTokens: count(
      'cache_creation.input_tokens',
      'cache_write.input_tokens',
      'cache_creation_input_tokens',
    ),
    outputTokens: count('output_tokens', 'completion_tokens'),
    model: asString(attributes['gen_ai.response.model'] ?? attributes['gen_ai.request.model']) ?? null,
  };
}

/** The conventions have moved the messages several times, and the AI SDK has attributes of its own. */
export function contentOf(span: Span): Content {
  const attributes: JsonObject = Object.assign(
    {},
    ...span.events.map((it) => it.attributes),
    span.attributes,
  );
  const sent =
    attributes['gen_ai.input.messages'] ?? attributes['ai.prompt.messages'] ?? attributes['gen_ai.prompt'];
  const answered = attributes['gen_ai.output.messages'] ?? attributes['gen_ai.completion'];
  const input = firstFilled(
    listIn(sent),
    numbered(attributes, 'gen_ai.prompt.').map(fromFlat),
    sentEvents(span),
  );
  const output = firstFilled(
    listIn(answered),
    numbered(attributes, 'gen_ai.completion.').map(fromFlat),
    choiceEvents(span),
    aiSdkAnswer(attributes),
  );
  const instructions = attributes['gen_ai.system_instructions'];
  const parts = listIn(instructions);
  const system = parts.length > 0 ? { parts } : { content: instructions };
  const hasSystem = input.length === 0 || !instructions || asObject(input[0]).role === 'system';
  return {
    input: hasSystem ? input : [{ role: 'system', ...system }, ...input],
    // Further ones are other candidates for the same answer.
    output: output.slice(0, 1).map((message) => ({ role: 'assistant', ...asObject(message) })),
    isCut: [sent, answered].some((it) => typeof it === 'string' && it[0] === '[' && !parseJson(it)),
  };
}

function firstFilled(...lists: unknown[][]): unknown[] {
  return lists.find((list) => list.length > 0) ?? [];
}

/** An attribute holds a structure, or its JSON where the exporter allows none. */
function decoded(value: unknown): unknown {
  return typeof value === 'string' ? (parseJson(value) ?? value) : value;
}

function listIn(value: unknown): unknown[] {
  return asArray(decoded(value));
}

/** The items of a list that was flattened into keys such as `gen_ai.prompt.0.role`. */
function numbered(fields: JsonObject, prefix: string): JsonObject[] {
  const items = new Map<number, [string, unknown][]>();
  for (const [key, value] of Object.entries(fields)) {
    const [, index, name] = (key.startsWith(prefix) && NUMBERED_FIELD.exec(key.slice(prefix.length))) || [];
    if (name !== undefined) append(items, Number(index), [name, value]);
  }
  return [...items].sort(([a], [b]) => a - b).map(([, entries]) => Object.fromEntries(entries));
}

function fromFlat(message: JsonObject): JsonObject {
  const parts = listIn(message.content);
  const isParts = parts.length > 0 && parts.every((part) => typeof asObject(part).type === 'string');
  return {
    ...message,
    content: isParts ? parts : message.content,
    tool_calls: numbered(message, 'tool_calls.'),
  };
}

function eventBody(attributes: JsonObject): JsonObject {
  const body = { ...attributes, ...asObject(decoded(attributes['gen_ai.event.content'])) };
  return 'tool_calls' in body ? { ...body, tool_calls: listIn(body.tool_calls) } : body;
}

function sentEvents({ events }: Span): unknown[] {
  return events.flatMap(({ name, attributes }) => {
    const role = MESSAGE_EVENT.exec(asString(name) ?? '')?.[1];
    const body = eventBody(attributes);
    return role ? [{ tool_call_id: body.id, ...body, role }] : [];
  });
}

function choiceEvents({ events }: Span): unknown[] {
  return events
    .filter(({ name }) => name === 'gen_ai.choice')
    .map(({ attributes }) => decoded(eventBody(attributes).message))
    .map((message) =>
      typeof message === 'string' || Array.isArray(message) ? { content: message } : message,
    );
}

function aiSdkAnswer(attributes: JsonObject): unknown[] {
  const said = (type: string): JsonObject[] => {
    const text = attributes[`ai.response.${type}`];
    return text ? [{ type: type === 'reasoning' ? type : 'text', text }] : [];
  };
  const calls = listIn(attributes['ai.response.toolCalls']).map((call) => ({
    ...asObject(call),
    type: 'tool-call',
  }));
  const content = [...said('reasoning'), ...said('text'), ...said('object'), ...calls];
  return content.length > 0 ? [{ content }] : [];
}
