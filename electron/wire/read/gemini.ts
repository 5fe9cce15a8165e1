import { asObject, asString, isObject, type JsonObject } from '../../support/json';
import { type BlockDraft, callBlock, type Message, resultBlock, splitResults, textBlocks } from '../blocks';

/** One of a request's `contents`, or a reply's `content`, as the steps that it makes. */
export function geminiMessages({ role, parts }: JsonObject): Message[] {
  const blocks = partsOf(parts).flatMap((part): BlockDraft[] => {
    if (isObject(part.functionCall)) return [toolCall(part.functionCall)];
    if (isObject(part.functionResponse)) return [toolResult(part.functionResponse, [part])];
    if (part.thought) return textBlocks('thinking', asString(part.text));
    const said = spokenPart(part);
    return textBlocks(
      role === 'model' ? 'reply' : 'prompt',
      said.length > 0 ? said : [part.executableCode ?? part.codeExecutionResult ?? ''],
    );
  });
  return splitResults({ role: role === 'model' ? 'assistant' : 'user', blocks });
}

export function partsOf(content: unknown): JsonObject[] {
  return [content ?? []].flat().map((part) => (typeof part === 'string' ? { text: part } : asObject(part)));
}

export function spokenPart(part: JsonObject): unknown[] {
  if (typeof part.text === 'string') return part.thought ? [] : [part.text];
  const media = part.inlineData ?? part.fileData;
  if (!isObject(media)) return [];
  return [{ type: asString(media.mimeType)?.startsWith('image/') ? 'image' : 'document' }];
}

export function toolCall(call: JsonObject): BlockDraft {
  return callBlock(call.name, call.id, call.args);
}

export function toolResult(call: JsonObject, parts: JsonObject[]): BlockDraft {
  const responses = parts.map((part) => part.functionResponse).filter(isObject);
  // After masking, each call's `result` holds the responses to all calls of its turn.
  const own = responses.find((response) => response.id === call.id) ?? responses[0];
  const response = asObject(own?.response);
  const output = own ? [response.output ?? response.error ?? response] : [];
  const isError = call.status === 'error' || response.error !== undefined;
  return resultBlock(call.name, call.id, [...output, ...parts.flatMap(spokenPart)], isError);
}
