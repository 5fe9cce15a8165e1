import { asArray, asObject, asObjects, asString, type JsonObject } from '../../../../support/json';
import { type BlockDraft, callBlock, resultBlock, textBlocks } from '../../../../wire/blocks';
import { reasoningBlock } from '../../../../wire/read/parts';

const TEXT_TYPES = new Set<unknown>(['text/plain', 'application/x-directory']);

/** What the model is sent of a message that is no response and no compaction. Null for an unknown type. */
export function inputBlocks(message: JsonObject): BlockDraft[] | null {
  switch (message.type) {
    case 'user':
      return [
        ...asArray(message.skills).flatMap((skill) => textBlocks('injected', asObject(skill).text)),
        ...textBlocks('prompt', message.text),
        ...asObjects(message.files).flatMap(fileBlocks),
      ];
    case 'synthetic':
    case 'skill':
    case 'system':
      return textBlocks('injected', message.text);
    case 'shell':
      if (asObject(message.metadata).background === true) return [];
      return textBlocks('injected', [message.command, asObject(message.output).output].filter(Boolean));
    case 'location-switched': {
      const directory = asString(asObject(message.location).directory);
      return textBlocks('injected', `The working directory has been changed to ${directory}.`);
    }
    case 'agent-switched':
    case 'model-switched':
    case 'idle':
      return [];
    default:
      return null;
  }
}

function fileBlocks(file: JsonObject): BlockDraft[] {
  const data = asString(file.data);
  if (!TEXT_TYPES.has(file.mime) || data === undefined) return textBlocks('prompt', [media(file)]);
  return textBlocks('injected', Buffer.from(data, 'base64').toString());
}

function media(file: JsonObject): JsonObject {
  return { type: asString(file.mime)?.startsWith('image/') ? 'image' : 'document' };
}

export function outputBlocks(part: JsonObject): BlockDraft[] {
  if (part.type === 'reasoning') return [reasoningBlock(part.text)];
  if (part.type !== 'tool') return textBlocks('reply', part.text);
  // The provider ran a tool that is marked `executed`.
  return [callBlock(part.name, part.id, asObject(part.state).input, part.executed === true)];
}

/** One `tool` part holds both the call and, once it has ended, the result. */
export function toolResult(part: JsonObject): BlockDraft | null {
  const { status, content, error } = asObject(part.state);
  if (part.type !== 'tool' || (status !== 'completed' && status !== 'error')) return null;
  const said = asObjects(content).map((item) => (item.type === 'text' ? item : media(item)));
  const isError = status === 'error';
  const all = isError ? [asObject(error).message ?? '', ...said] : said;
  return { ...resultBlock(part.name, part.id, all, isError), uncounted: part.executed === true };
}
