import type { BlockKind } from '../../../shared/model/content';
import { asArray, asObject, asObjects, asString, type JsonObject } from '../../support/json';
import {
  argumentPieces,
  type BlockDraft,
  callBlock,
  contentParts,
  type Message,
  speakerOf,
  splitResults,
  textBlocks,
} from '../blocks';
import { reasoningBlock, withPlainMedia } from './parts';

const OWN_PART = /^(?:(?:server_)?tool_call(?:_response)?|blob|uri)$/;

/** Null for anything but a message in the shape of OpenTelemetry's conventions for generative AI. */
export function genAiMessages(message: JsonObject): Message[] | null {
  const parts = asObjects(message.parts);
  if (!parts.some(isOwnPart)) return null;
  const [role, kind] = speakerOf(message.role === 'model' ? 'assistant' : message.role) ?? [];
  if (!role && message.role !== 'tool') return null;
  const blocks = parts.flatMap((part) => partBlocks(part, kind ?? 'tool-result'));
  return splitResults({ role: role ?? 'tool', blocks });
}

function isOwnPart(part: JsonObject): boolean {
  if (part.type === 'text' || part.type === 'reasoning' || part.type === 'thinking') return 'content' in part;
  return OWN_PART.test(asString(part.type) ?? '');
}

function partBlocks(part: JsonObject, textKind: BlockKind): BlockDraft[] {
  const uncounted = asString(part.type)?.startsWith('server_');
  switch (part.type) {
    case 'text':
      return textBlocks(textKind, part.content ?? part.text);
    case 'reasoning':
    case 'thinking':
      return [reasoningBlock(part.content)];
    case 'tool_call':
    case 'server_tool_call':
      return [callBlock(part.name, part.id, part.arguments ?? part.server_tool_call, uncounted)];
    case 'tool_call_response':
    case 'server_tool_call_response': {
      const response = part.response ?? part.result ?? part.server_tool_call_response;
      const isParts = asArray(response).some((it) => typeof asObject(it).type === 'string');
      const said = isParts ? contentParts(response) : { pieces: argumentPieces(response) };
      return [
        { kind: 'tool-result', tool: asString(part.name), callId: asString(part.id), uncounted, ...said },
      ];
    }
    default:
      return textBlocks(textKind, [withPlainMedia(part)]);
  }
}
