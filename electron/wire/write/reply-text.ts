import { asObject, asObjects, asString, type JsonObject } from '../../support/json';
import type { Protocol } from '../protocol';

/** Changes the text of a model's reply, and nothing else. A payload is an event's data, or a whole body. */

/** A field that holds text. */
type Slot = [owner: JsonObject, field: string];

interface Spelling {
  /** The fields whose texts, joined over all payloads, make the reply. */
  pieces(payload: JsonObject): Slot[];
  /** The fields with which one payload repeats the whole text. */
  repeats?(payload: JsonObject): Slot[];
  /** The payloads that tell of the message which counts. */
  relevant?(payloads: JsonObject[]): JsonObject[];
  isLast(payload: JsonObject): boolean;
  /** An event that changes nothing, to go before `next`. Clients do not count a comment as a sign of life. */
  idle(next: JsonObject, first: JsonObject): JsonObject;
  failure(message: string, first: JsonObject): JsonObject;
}

const ofType = (type: string, parts: unknown): Slot[] =>
  asObjects(parts)
    .filter((part) => part.type === type)
    .map((part) => [part, 'text']);
const firstChoice = ({ choices }: JsonObject): JsonObject =>
  asObjects(choices).find(({ index }) => !index) ?? {};
const firstCandidate = ({ candidates }: JsonObject): JsonObject => asObjects(candidates)[0] ?? {};
const itemsOf = (payload: JsonObject): JsonObject[] =>
  asObjects(payload.item ? [payload.item] : asObject(payload.response ?? payload).output);
const lastMessage = (payload: JsonObject): JsonObject | undefined =>
  itemsOf(payload).findLast(({ type }) => type === 'message');

const SPELLINGS: Record<Protocol, Spelling> = {
  anthropic: {
    pieces: ({ content, content_block, delta }) => [
      ...ofType('text', content ?? [content_block]),
      ...ofType('text_delta', [delta]),
    ],
    isLast: ({ type }) => type === 'message_stop',
    idle: ({ type, index }) =>
      type === 'content_block_delta'
        ? { type, index, delta: { type: 'text_delta', text: '' } }
        : { type: 'ping' },
    failure: (message) => ({ type: 'error', error: { type: 'invalid_request_error', message } }),
  },
  'openai-chat': {
    pieces: (payload) => [[asObject(firstChoice(payload).delta ?? firstChoice(payload).message), 'content']],
    isLast: (payload) => Boolean(firstChoice(payload).finish_reason),
    idle: ({ id, object, created, model }) => ({
      ...{ id, object, created, model },
      choices: [{ index: 0, delta: {}, finish_reason: null }],
    }),
    failure: (message) => ({ error: { type: 'invalid_request_error', message } }),
  },
  'openai-responses': {
    pieces: (payload) => (payload.type === 'response.output_text.delta' ? [[payload, 'delta']] : []),
    repeats: (payload) =>
      payload.type === 'response.output_text.done'
        ? [[payload, 'text']]
        : ofType('output_text', lastMessage(payload)?.content ?? [payload.part]),
    // A model can comment before it answers, and the last message is the answer.
    relevant(payloads) {
      const id = payloads.map(lastMessage).findLast(Boolean)?.id;
      if (id === undefined) return payloads;
      return payloads.filter((payload) => (payload.item_id ?? lastMessage(payload)?.id ?? id) === id);
    },
    isLast: ({ type }) => type === 'response.completed',
    idle: (_next, { response }) => ({ type: 'response.in_progress', response }),
    failure: (message, { response }) => ({
      type: 'response.failed',
      response: { ...asObject(response), status: 'failed', error: { code: 'invalid_prompt', message } },
    }),
  },
  gemini: {
    pieces: (payload) =>
      asObjects(asObject(firstCandidate(payload).content).parts)
        .filter(({ thought }) => !thought)
        .map((part) => [part, 'text']),
    isLast: (payload) => Boolean(firstCandidate(payload).finishReason),
    idle: () => ({ candidates: [{ content: { role: 'model', parts: [{ text: '' }] }, index: 0 }] }),
    failure: (message) => ({ error: { code: 400, status: 'INVALID_ARGUMENT', message } }),
  },
};

const textIn = (slots: Slot[]): string =>
  slots.map(([owner, field]) => asString(owner[field]) ?? '').join('');

/** The groups of fields of which each holds the whole text. */
function copiesIn(protocol: Protocol, payloads: JsonObject[]): Slot[][] {
  const { pieces, repeats, relevant } = SPELLINGS[protocol];
  const own = relevant?.(payloads) ?? payloads;
  return [own.flatMap(pieces), ...own.map((payload) => repeats?.(payload) ?? [])]
    .map((slots) => slots.filter((slot) => textIn([slot]) !== ''))
    .filter((slots) => slots.length > 0);
}

export function replyText(protocol: Protocol, payloads: JsonObject[]): string {
  return textIn(copiesIn(protocol, payloads)[0] ?? []);
}

/** Changes the payloads in place. */
export function setReplyText(protocol: Protocol, payloads: JsonObject[], text: string): void {
  for (const slots of copiesIn(protocol, payloads))
    for (const [at, [owner, field]] of slots.entries()) owner[field] = at === 0 ? text : '';
}

export function hasEncryptedSummary(payload: JsonObject): boolean {
  return itemsOf(payload).some(({ type }) => asString(type)?.startsWith('compaction'));
}

export function streamEvents(protocol: Protocol): Pick<Spelling, 'isLast' | 'idle' | 'failure'> {
  return SPELLINGS[protocol];
}
