import { hash } from 'node:crypto';
import type { NewMessage } from '../../engine/append';
import { asArray, asObject, type JsonObject, parseJson } from '../../support/json';
import { type BlockDraft, draftText } from '../../wire/blocks';
import type { Original } from '../../wire/original';
import { readAppended } from '../../wire/read/appended';
import { systemPromptBlocks, toolBlocks } from '../../wire/read/preamble';

/** A step of the history that an agent sends. Its id stands for it and for all before it. */
export interface Link extends Pick<NewMessage, 'role' | 'usage'> {
  id: string;
  blocks: BlockDraft[];
  /** As it is in this request. */
  original?: Original;
}

export interface History {
  /** The system messages at the start. Like the tools they are never compacted, and may change at any call. */
  leading: JsonObject[];
  preamble: BlockDraft[];
  links: Link[];
}

export function readHistory({ system, tools, messages: sent }: JsonObject): History {
  const messages = asArray(sent).map(asObject);
  const start = messages.findIndex(({ role }) => role !== 'system' && role !== 'developer');
  const leading = start < 0 ? messages : messages.slice(0, start);
  const links: Link[] = [];
  for (const step of messages.slice(leading.length).flatMap(readAppended)) links.push(linkAfter(links, step));
  const prompts = [system, ...leading.map(({ content }) => content)].flatMap(systemPromptBlocks);
  return { leading, preamble: [...prompts, ...toolBlocks(tools)], links };
}

export function linkAfter(earlier: readonly Link[], step: Omit<Link, 'id'>): Link {
  const content = JSON.stringify([earlier.at(-1)?.id, step.role, essenceOf(step.blocks)]);
  return { ...step, id: hash('sha256', content, 'base64url').slice(0, 27) };
}

/** What stays the same when an agent moves its cache marks, or sends a reply back in another spelling. */
function essenceOf(blocks: BlockDraft[]): unknown[] {
  const ofTools = blocks.filter(({ kind }) => kind === 'tool-call' || kind === 'tool-result');
  const spoken = blocks.filter((block) => block.kind !== 'thinking' && !ofTools.includes(block));
  return [
    spoken.map((block) => draftText(block).trim()).join(''),
    ...ofTools.map((block) => {
      const text = draftText(block);
      return [block.callId, block.kind === 'tool-call' ? (parseJson(text) ?? text) : text];
    }),
  ];
}
