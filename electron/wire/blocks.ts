import type { BlockKind, BlockTraits, Role } from '../../shared/model/content';
import { asObject, asString, isObject } from '../support/json';

const SPEAKERS = new Map<unknown, [Role, BlockKind]>([
  ['system', ['system', 'system']],
  ['developer', ['system', 'system']],
  ['user', ['user', 'prompt']],
  ['assistant', ['assistant', 'reply']],
]);

/** A string, or an object or array that reads as compact JSON. */
export type TextPiece = string | object;

export interface BlockDraft extends BlockTraits {
  /**
   * The text is these pieces with a line break between them. Pass values as they stand in the
   * record, not joined or trimmed: a long piece found there is stored as a pointer, not a copy.
   */
  pieces: TextPiece[];
  /** Overrides the estimate, for a writer that brings its own token counter. */
  tokens?: number;
  /** A call or result that the format's counting rules leave out. */
  uncounted?: boolean;
}

/** A message that is not yet tied to a record or a time. */
export interface Message {
  role: Role;
  blocks: BlockDraft[];
}

/** The text that the store will give back for this block. */
export function draftText(block: BlockDraft): string {
  return block.pieces.map(pieceText).join('\n');
}

export function pieceText(piece: TextPiece): string {
  return typeof piece === 'string' ? piece.toWellFormed() : JSON.stringify(piece);
}

/** One block for a string or a list of parts, and none where there is nothing to read. */
export function textBlocks(kind: BlockKind, content: unknown): BlockDraft[] {
  const parts = contentParts(content);
  return parts.pieces.some((piece) => piece !== '') ? [{ kind, ...parts }] : [];
}

/** Each part is as it was logged, unchecked. */
export function callBlock(tool: unknown, callId: unknown, input: unknown, uncounted?: boolean): BlockDraft {
  const pieces = argumentPieces(input);
  return { kind: 'tool-call', tool: asString(tool), callId: asString(callId), pieces, uncounted };
}

export function resultBlock(tool: unknown, callId: unknown, content: unknown, isError?: boolean): BlockDraft {
  const { pieces, images } = contentParts(content);
  return { kind: 'tool-result', tool: asString(tool), callId: asString(callId), isError, pieces, images };
}

/** Thinking without a text was left out of the log. */
export function thinkingBlock(thinking: unknown): BlockDraft {
  const text = asString(thinking) ?? '';
  return { kind: 'thinking', pieces: [text], unreadable: text === '' };
}

/** Each tool result is a step of its own, also where a format packs several into a user's message. */
export function splitResults({ role, blocks }: Message): Message[] {
  if (role === 'assistant') return [{ role, blocks }];
  const results = blocks.filter((block) => block.kind === 'tool-result');
  const rest = blocks.filter((block) => block.kind !== 'tool-result');
  const messages = results.map((block): Message => ({ role: 'tool', blocks: [block] }));
  return rest.length > 0 || results.length === 0 ? [...messages, { role, blocks: rest }] : messages;
}

/** The text of content that is a string or a list of parts, in any provider's spelling. */
export function contentParts(content: unknown): Pick<BlockDraft, 'pieces' | 'images'> {
  if (content === undefined || content === null) return { pieces: [] };
  let images = 0;
  const pieces = (Array.isArray(content) ? content : [content]).map((part): TextPiece => {
    if (!isObject(part)) return Array.isArray(part) ? part : String(part);
    if (typeof part.text === 'string') return part.text;
    if (part.text == null && asString(part.type)?.endsWith('text')) return '';
    if (part.type === 'image' || part.type === 'image_url' || part.type === 'input_image') {
      images++;
      return '[image]';
    }
    if (part.type === 'encrypted_content') return '[encrypted]';
    if (part.type === 'input_audio') return '[audio]';
    if (part.type === 'video_url') return '[video]';
    if (part.type === 'document' || part.type === 'file' || part.type === 'input_file') {
      const source = asObject(part.source);
      return (source.type === 'text' && asString(source.data)) || '[document]';
    }
    return part;
  });
  return { pieces, images };
}

/** The role of a message, and the kind of its plain text. */
export function speakerOf(role: unknown): [Role, BlockKind] | undefined {
  return SPEAKERS.get(role);
}

/** Arguments as they were logged: a string that need not parse, or an object. */
export function argumentPieces(value: unknown): TextPiece[] {
  if (value === undefined || value === null) return [];
  return [typeof value === 'object' ? value : String(value)];
}
