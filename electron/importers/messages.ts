import type { BlockKind, Role } from '../../shared/model/content';
import type { BlockDraft, MessageDraft, SessionWriter } from '../store/drafts';
import { contentParts } from './anthropic-content';

/** A message that is not yet tied to a record or a time. */
export interface Message {
  role: Role;
  blocks: BlockDraft[];
}

/** The text that the store will give back for this block. */
export function draftText(block: BlockDraft): string {
  return block.pieces
    .map((piece) => (typeof piece === 'string' ? piece : JSON.stringify(piece)))
    .join('\n')
    .toWellFormed();
}

/** One block for a string or a list of parts, and none where there is nothing to read. */
export function textBlocks(kind: BlockKind, content: unknown): BlockDraft[] {
  const parts = contentParts(content);
  return parts.pieces.some((piece) => piece !== '') ? [{ kind, ...parts }] : [];
}

/** Each tool result is a step of its own, also where a format packs several into a user's message. */
export function splitResults({ role, blocks }: Message): Message[] {
  if (role === 'assistant') return [{ role, blocks }];
  const results = blocks.filter((block) => block.kind === 'tool-result');
  const rest = blocks.filter((block) => block.kind !== 'tool-result');
  const messages = results.map((block): Message => ({ role: 'tool', blocks: [block] }));
  return rest.length > 0 || results.length === 0 ? [...messages, { role, blocks: rest }] : messages;
}

/** Adds a message, and counts it as a response or a prompt if it is one. */
export function addCounted(writer: SessionWriter, draft: MessageDraft): number {
  if (draft.role === 'assistant') writer.count('assistantResponses');
  else if (draft.blocks.some((block) => block.kind === 'prompt')) writer.count('userPrompts');
  return writer.addMessage(draft);
}
