import { addCounted, type SessionWriter, type SourceRecord } from '../../../../store/drafts';
import { asObject, asObjects, asString, type JsonObject } from '../../../../support/json';
import { noteFailure } from '../../../failures';
import { asTime } from '../../../fields';
import { opencodeCall } from '../parts';
import { createdAt } from '../timeline';
import { inputBlocks, outputBlocks, toolResult } from './blocks';
import { addV2Compaction } from './compaction';

const FORKED_AT = 'forked-at';

/** A fork opens with copies of its parent's messages, which are older than itself. */
export function noteFork(writer: SessionWriter, parentId: string, time: number | null): void {
  writer.describe({ parentId, relation: 'fork' });
  if (time !== null && writer.steps === 0) writer.remember(FORKED_AT, time);
}

/** Returns false for a type that we do not know. */
export function addV2Message(writer: SessionWriter, message: JsonObject, record: SourceRecord): boolean {
  const time = createdAt(message);
  const forkedAt = writer.recall(FORKED_AT);
  if (forkedAt && (time ?? 0) >= forkedAt) {
    writer.endInheritedPart(record.line);
    writer.remember(FORKED_AT, 0);
  }
  const id = asString(message.id);
  writer.remember(`first:${id}`, writer.steps);
  if (message.type === 'assistant') addResponse(writer, message, record);
  else if (message.type === 'compaction') addV2Compaction(writer, message, record);
  else {
    const blocks = inputBlocks(message);
    if (!blocks) return false;
    const role = message.type === 'system' ? 'system' : 'user';
    if (blocks.length > 0) addCounted(writer, { role, record, time, blocks });
  }
  writer.remember(`last:${id}`, writer.steps - 1);
  return true;
}

/** Each call to the model is a message. One that failed is sent again too, without its reasoning. */
function addResponse(writer: SessionWriter, message: JsonObject, record: SourceRecord): void {
  const time = createdAt(message);
  const model = asString(asObject(message.model).id);
  const parts = asObjects(message.content);
  const blocks = parts.flatMap(outputBlocks).filter(({ kind }) => !message.error || kind !== 'thinking');
  const step = addCounted(writer, { role: 'assistant', record, time, blocks, sent: blocks.length > 0 });
  writer.recordCall(step, opencodeCall(message.tokens, model, true));
  writer.describe({ model });
  for (const part of parts) {
    const block = toolResult(part);
    if (!block) continue;
    const { sessionID, sessionId } = asObject(asObject(part.state).metadata);
    const ended = asTime(asObject(part.time).completed) ?? time;
    writer.addMessage({
      role: 'tool',
      record,
      time: ended,
      blocks: [block],
      childId: asString(sessionID ?? sessionId),
    });
  }
  const error = asObject(message.error);
  if (error.type !== 'aborted') noteFailure(writer, error.message, { time, line: record.line }, error.status);
}
