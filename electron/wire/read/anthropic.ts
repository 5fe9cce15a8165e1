import type { BlockKind } from '../../../shared/model/content';
import { asObject, asString, isObject, type JsonObject } from '../../support/json';
import { type BlockDraft, callBlock, contentParts, thinkingBlock } from '../blocks';

/** The blocks of a message in the Anthropic API's shape. Plain text becomes `textKind`. */
export function anthropicBlocks(content: unknown, textKind: BlockKind): BlockDraft[] {
  if (typeof content === 'string') return [{ kind: textKind, pieces: [content] }];
  if (!Array.isArray(content)) return [];
  return content.map((block) =>
    isObject(block) ? anthropicBlock(block, textKind) : { kind: textKind, pieces: [String(block)] },
  );
}

function anthropicBlock(block: JsonObject, textKind: BlockKind): BlockDraft {
  const type = asString(block.type) ?? '';
  switch (type) {
    case 'thinking':
      return thinkingBlock(block.thinking);
    case 'redacted_thinking':
      return { kind: 'thinking', pieces: [], unreadable: true };
    case 'tool_use':
    case 'server_tool_use':
    case 'mcp_tool_use':
      return callBlock(
        block.name,
        block.id,
        asString(block.input) ?? asObject(block.input),
        type !== 'tool_use',
      );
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
