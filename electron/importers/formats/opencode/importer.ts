import { join } from 'node:path';
import type { SessionWriter, SourceRecord } from '../../../store/drafts';
import { asArray, asObject, asObjects, asString, isObject, type JsonObject } from '../../../support/json';
import { asTime, contentId } from '../../fields';
import type { ImportContext, Importer } from '../../importer';
import { opencodeDatabase } from './database';
import { addMessage, addPruning } from './messages';
import { PART_TYPES } from './parts';
import { createdAt, interleave, prunedIn } from './timeline';
import { addV2Message, noteFork } from './v2/messages';

const opencode: Importer<null> = {
  format: 'opencode',
  agent: 'opencode',
  detect: (records) => records.some((record) => isExport(record) || isExtracted(record)),
  initialState: () => null,
  read(record, context) {
    const fields = asObject(record.value);
    if (isExport(fields)) readExport(record, context);
    else if (typeof fields.sessionID === 'string')
      readChange(context.session(fields.sessionID), record, context);
    else context.unknownType(fields.type);
  },
  usualPaths: ({ home, env }) => [
    join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'opencode', 'opencode.db'),
  ],
  extractor: opencodeDatabase,
};

export default opencode;

function isExport(record: unknown): boolean {
  const { info, messages } = asObject(record);
  return (
    isObject(info) &&
    asArray(messages).some((message) => Array.isArray(asObject(message).parts) || isV2Message(message))
  );
}

function isV2Message(message: unknown): boolean {
  const { type, time } = asObject(message);
  return typeof type === 'string' && 'created' in asObject(time);
}

function isExtracted(record: unknown): boolean {
  const { type, sessionID, info } = asObject(record);
  return type === 'session' && typeof sessionID === 'string' && isObject(info);
}

function describe(writer: SessionWriter, info: JsonObject): void {
  const parentId = asString(info.parentID);
  writer.describe({
    title: asString(info.title),
    project: asString(info.directory ?? asObject(info.location).directory),
    agentVersion: asString(info.version),
    parentId,
    relation: parentId ? 'subagent' : undefined,
  });
  const forkedFrom = asString(info.fork_session_id);
  if (forkedFrom && !parentId) noteFork(writer, forkedFrom, asTime(info.time_created));
}

function readExport(record: SourceRecord, context: ImportContext<null>): void {
  const info = asObject(asObject(record.value).info);
  const messages = context.elements(record, 'messages');
  const writer = context.session(asString(info.id) || contentId('opencode', messages[0]?.value));
  describe(writer, info);
  const pruned = messages.flatMap(({ value }) => prunedIn(asObject(value)));
  let last = record;
  for (const entry of interleave(messages, pruned, ({ value }) =>
    createdAt(asObject(asObject(value).info)),
  )) {
    if ('pruned' in entry) addPruning(writer, last, entry.pruned);
    else {
      last = entry.message;
      if (isV2Message(last.value)) readV2Message(writer, asObject(last.value), last, context);
      else readMessage(writer, last, context);
    }
  }
}

/** One of the records that the database's extractor makes. */
function readChange(writer: SessionWriter, record: SourceRecord, context: ImportContext<null>): void {
  const change = asObject(record.value);
  if (change.type === 'session') describe(writer, asObject(change.info));
  else if (change.type === 'message') readMessage(writer, record, context);
  else if (change.type === 'message-v2') readV2Message(writer, asObject(change.message), record, context);
  else if (change.type === 'pruned') addPruning(writer, record, asArray(change.pruned));
  else if (change.type === 'reverted') {
    writer.continueFrom(writer.window(writer.recall(`last:${asString(change.after)}`) ?? -1), 'rewind');
  } else context.unknownType(change.type);
}

function readV2Message(
  writer: SessionWriter,
  message: JsonObject,
  record: SourceRecord,
  context: ImportContext<null>,
): void {
  if (!addV2Message(writer, message, record)) context.unknownType(message.type);
}

function readMessage(writer: SessionWriter, record: SourceRecord, context: ImportContext<null>): void {
  const { info, type, parts } = asObject(record.value);
  for (const part of asObjects(parts)) if (!PART_TYPES.has(part.type)) context.unknownType(part.type);
  if (!addMessage(writer, record)) context.unknownType(asObject(info).role ?? type);
}
