import type { BlockKind } from '../../shared/model/content';
import type { ModelCall } from '../../shared/model/step';
import type { BlockDraft, TextPiece } from '../store/drafts';
import { asObject, asString, isObject, type JsonObject } from '../support/json';
import { splitUsageCall } from './usage';

export const IMAGE_PLACEHOLDER = '[image]';

/** The blocks of a message in the Anthropic API's shape. Plain text becomes `textKind`. */
export function anthropicBlocks(content: unknown, textKind: BlockKind): BlockDraft[] {
  if (typeof content === 'string') return [{ kind: textKind, pieces: [content] }];
  if (!Array.isArray(content)) return [];
  return content.map((block) =>
    isObject(block) ? anthropicBlock(block, textKind) : { kind: textKind, pieces: [String(block)] },
  );
}

export function anthropicCall(usage: unknown, model: unknown): ModelCall {
  const fields = asObject(usage);
  return splitUsageCall(
    {
      input: fields.input_tokens,
      cacheRead: fields.cache_read_input_tokens,
      cacheWrite: fields.cache_creation_input_tokens,
      output: fields.output_tokens,
    },
    model,
  );
}

function anthropicBlock(block: JsonObject, textKind: BlockKind): BlockDraft {
  const type = asString(block.type) ?? '';
  switch (type) {
    case 'thinking': {
      const text = asString(block.thinking) ?? '';
      return { kind: 'thinking', pieces: [text], unreadable: text === '' };
    }
    case 'redacted_thinking':
      return { kind: 'thinking', pieces: [], unreadable: true };
    case 'tool_use':
    case 'server_tool_use':
    case 'mcp_tool_use':
      return {
        kind: 'tool-call',
        tool: asString(block.name),
        callId: asString(block.id),
        pieces: [asString(block.input) ?? asObject(block.input)],
        uncounted: type !== 'tool_use',
      };
    default:
      if (!type.endsWith('tool_result')) return { kind: textKind, ...contentParts([block]) };
      return {
        kind: 'tool-result',
        callId: asString(block.tool_use_id),
        isError: block.is_error === true,
        uncounted: type !== 'tool_result',
        ...contentParts(block.content),
      };
  }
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
      return IMAGE_PLACEHOLDER;
    }
    if (part.type === 'document' || part.type === 'file' || part.type === 'input_file') {
      const source = asObject(part.source);
      return (source.type === 'text' && asString(source.data)) || '[document]';
    }
    return part;
  });
  return { pieces, images };
}
