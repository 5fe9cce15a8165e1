import { databaseFiles, ForeignDatabase } from '../../../store/foreign/database';
import {
  isOpencodeDatabase,
  type MessageKey,
  type MessageRows,
  readChanges,
  readSessions,
  type SessionRow,
} from '../../../store/foreign/opencode';
import type { V2Key } from '../../../store/foreign/opencode-v2';
import { asObject, type JsonObject } from '../../../support/json';
import { contentId } from '../../fields';
import type { Extractor } from '../../importer';
import { ABANDONED_AFTER_MS, interleave } from './timeline';
import { v2Changes } from './v2/database';

/** A prompt's parts are written one by one, just after its row. */
const PROMPT_SETTLES_MS = 2000;

interface Seen {
  /** A digest, so that a deleted session's title is not kept here. */
  title?: string | null;
  /** The session's stamp when all of it had been read. */
  stamp?: string | null;
}

interface Progress extends Seen {
  after: MessageKey;
  prunedAfter: number;
  v2?: Seen & { after?: V2Key };
}

export const opencodeDatabase: Extractor = {
  claims: isOpencodeDatabase,
  signs: databaseFiles,
  sessionsOf: ({ sessionID }) => [sessionID],
  *changes(path, cursor) {
    const database = new ForeignDatabase(path);
    try {
      const old = readSessions(database, 1).filter(hasMessages);
      for (const session of old) {
        const progress = progressOf(cursor, session.id);
        yield* ifChanged(session, progress, v1Changes(database, session.id, progress));
      }
      const oldIds = new Set(old.map(({ id }) => id));
      for (const session of readSessions(database, 2).filter(hasMessages)) {
        const progress = progressOf(cursor, session.id);
        progress.v2 ??= {};
        yield* ifChanged(
          session,
          progress.v2,
          v2Changes(database, session.id, progress.v2, oldIds.has(session.id)),
        );
      }
    } finally {
      database.close();
    }
  },
};

function hasMessages({ stamp }: SessionRow): boolean {
  return !stamp.startsWith('0 ');
}

function progressOf(cursor: JsonObject, sessionId: string): Progress {
  const key = `session:${sessionId}`;
  cursor[key] ??= { title: null, stamp: null, after: [-1, ''], prunedAfter: 0 } satisfies Progress;
  return cursor[key] as Progress;
}

/** `changes` is run only if the session has any, and tells whether it came to their end. */
function* ifChanged(
  row: SessionRow,
  seen: Seen,
  changes: Generator<JsonObject, boolean>,
): Generator<JsonObject> {
  const { stamp, parent_id: parentID, ...info } = row;
  const title = contentId('', row.title ?? null);
  if (seen.title !== title) {
    seen.title = title;
    yield { type: 'session', sessionID: row.id, info: { ...info, parentID } };
  }
  if (seen.stamp !== stamp && (yield* changes)) seen.stamp = stamp;
}

function* v1Changes(
  database: ForeignDatabase,
  sessionID: string,
  progress: Progress,
): Generator<JsonObject, boolean> {
  const { after, prunedAfter } = progress;
  const { lastKnownId, messages, pruned } = readChanges(database, sessionID, after, prunedAfter);
  const ready = messages.slice(0, finishedCount(messages));
  if (ready.length > 0 && (lastKnownId ?? '') !== progress.after[1]) {
    progress.after = [progress.after[0], lastKnownId ?? ''];
    yield { type: 'reverted', sessionID, after: lastKnownId };
  }
  const horizon = messages[ready.length]?.key[0] ?? Number.POSITIVE_INFINITY;
  const due = pruned.filter(({ time }) => time <= horizon);
  for (const entry of interleave(ready, due, (message) => message.key[0])) {
    if ('pruned' in entry) {
      progress.prunedAfter = entry.pruned.reduce((last, { time }) => Math.max(last, time), 0);
      yield { type: 'pruned', sessionID, pruned: entry.pruned };
    } else {
      progress.after = entry.message.key;
      yield { type: 'message', sessionID, info: entry.message.info, parts: entry.message.parts };
    }
  }
  return ready.length === messages.length;
}

/** Rows change while a response streams, and what we store cannot, so a message waits until it is done. */
function finishedCount(messages: MessageRows[]): number {
  const lastResponse = messages.findLastIndex(({ info }) => info.role === 'assistant');
  const waiting = messages.findIndex(({ info, parts, key: [created] }, index) => {
    const age = Date.now() - created;
    if (index < lastResponse || age > ABANDONED_AFTER_MS) return false;
    if (info.role === 'assistant') return asObject(info.time).completed === undefined && !info.error;
    return age < PROMPT_SETTLES_MS || isCompactionRequest(parts);
  });
  if (waiting < 0) return messages.length;
  // A compaction's request learns which messages are kept only once its summary is written.
  return isCompactionRequest(messages[waiting - 1]?.parts ?? []) ? waiting - 1 : waiting;
}

function isCompactionRequest(parts: JsonObject[]): boolean {
  return parts.some((part) => part.type === 'compaction');
}
