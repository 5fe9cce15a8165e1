import { createHash } from 'node:crypto';
import { asArray, asObject, asString, isObject, type JsonObject, objectsIn } from '../../support/json';
import { type BlockDraft, draftText, type Message } from '../blocks';
import type { Protocol } from '../protocol';
import { apiMessages } from './chat';
import { geminiMessages } from './gemini';
import { namespacedToolBlocks, systemPromptBlocks, toolBlocks } from './preamble';

/** What a request gives the model. */
export interface Prompt {
  system: BlockDraft[];
  tools: BlockDraft[];
  /** None is empty. */
  messages: Message[];
  /** Set where the server holds the history, and the request has only what is new. */
  previousId?: string;
}

/** Gives the blocks of an earlier reply's item, which a request can name in place of repeating it. */
export type ItemLookup = (id: string) => BlockDraft[] | null;

export function readPrompt(protocol: Protocol, body: JsonObject, itemNamed?: ItemLookup): Prompt {
  const prompt = READERS[protocol](body, itemNamed);
  return { ...prompt, messages: prompt.messages.filter(({ blocks }) => blocks.length > 0) };
}

export function systemText({ system }: Prompt): string {
  return system.map(draftText).join('\n');
}

/** The last thing said in the user's name, if the request ends with that. An instruction stands there. */
export function closingText({ messages }: Prompt): string {
  const block = messages.findLast(({ blocks }) => blocks[0]?.kind !== 'injected')?.blocks.at(-1);
  return block?.kind === 'prompt' ? draftText(block) : '';
}

/** The items of the Responses API. It spreads one reply over several. */
export function itemMessages(items: unknown[], itemNamed?: ItemLookup): Message[] {
  const messages: Message[] = [];
  for (const message of items.filter(isObject).flatMap((item) => readItem(item, itemNamed))) {
    const last = messages.at(-1);
    if (last?.role === 'assistant' && message.role === 'assistant') last.blocks.push(...message.blocks);
    else messages.push(message);
  }
  return messages;
}

const READERS: Record<Protocol, (body: JsonObject, itemNamed?: ItemLookup) => Prompt> = {
  anthropic: ({ system, tools, messages }) => ({
    system: systemPromptBlocks(system),
    // The mark for the cache moves about, and is no part of a tool.
    tools: toolBlocks(objectsIn(tools).map(({ cache_control: _mark, ...tool }) => tool)),
    messages: chatMessages(messages).map((message) =>
      message.role === 'system' ? asInjected(message) : message,
    ),
  }),

  'openai-chat': ({ tools, functions, messages }) => {
    const all = chatMessages(messages);
    const firstTurn = all.findIndex(({ role }) => role !== 'system');
    const opening = all.splice(0, Math.max(0, firstTurn));
    const system = systemPromptBlocks(opening.flatMap(({ blocks }) => blocks.map(draftText)));
    return { system, tools: toolBlocks(tools ?? functions), messages: all };
  },

  'openai-responses': (body, itemNamed) => {
    const items = typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : body.input;
    const lists = objectsIn(items).filter(({ type }) => type === 'additional_tools');
    return {
      system: systemPromptBlocks(body.instructions),
      tools: [body, ...lists].flatMap(({ tools }) => objectsIn(tools)).flatMap(namespacedToolBlocks),
      messages: itemMessages(asArray(items), itemNamed),
      previousId: asString(body.previous_response_id),
    };
  },

  gemini: (body) => {
    // A Google login wraps the request.
    const { contents, tools, ...rest } = asObject(body.request ?? body);
    const system = rest.systemInstruction ?? rest.system_instruction;
    return {
      system: systemPromptBlocks(asObject(system).parts ?? system),
      tools: objectsIn([tools].flat()).flatMap(geminiTools),
      messages: objectsIn([contents].flat()).flatMap(geminiMessages),
    };
  },
};

function chatMessages(list: unknown): Message[] {
  return asArray(list).flatMap((message) => apiMessages(message) ?? []);
}

function asInjected({ blocks }: Message): Message {
  return { role: 'user', blocks: blocks.map((block) => ({ ...block, kind: 'injected' })) };
}

function geminiTools(tool: JsonObject): BlockDraft[] {
  const declared = tool.functionDeclarations ?? tool.function_declarations;
  if (declared) return toolBlocks(declared);
  return [{ kind: 'system', pieces: [tool], fixed: { type: 'tool', name: Object.keys(tool)[0] ?? 'tool' } }];
}

function readItem(item: JsonObject, itemNamed?: ItemLookup): Message[] {
  if (item.type === 'additional_tools' || item.type === 'compaction_trigger') return [];
  const named = item.type === 'item_reference' && itemNamed?.(asString(item.id) ?? '');
  if (named) return [{ role: 'assistant', blocks: named }];
  const messages = apiMessages(item) ?? [{ role: 'user', blocks: [{ kind: 'injected', pieces: [item] }] }];
  const summary = messages[0]?.blocks[0];
  // Nothing else tells one encrypted summary from the next.
  if (summary?.kind === 'summary')
    summary.callId = createHash('sha1').update(String(item.encrypted_content)).digest('base64url');
  return messages;
}
