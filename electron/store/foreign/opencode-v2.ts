import { asObject, type JsonObject, parseJson } from '../../support/json';
import type { ForeignDatabase } from './database';

export interface V2Message {
  seq: number;
  message: JsonObject;
}

/** A message's place in its session's order. */
export type V2Key = [seq: number, id: string];

/** The messages after `afterSeq`, and the id of the last one before them. A revert deletes rows. */
export function readV2Changes(
  foreign: ForeignDatabase,
  sessionId: string,
  afterSeq: number,
): { lastKnownId: string; messages: V2Message[] } {
  const hasParts = foreign.columns('session_part').has('ordinal');
  const later = `SELECT id, type, seq, data FROM session_message
    WHERE session_id = ? AND seq > ? AND typeof(seq) = 'integer' ORDER BY seq`;
  const lastKnown =
    'SELECT id FROM session_message WHERE session_id = ? AND seq <= ? ORDER BY seq DESC LIMIT 1';
  const parts = 'SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal';
  const toMessage = ({ id, type, seq, data }: JsonObject & { seq: number }): V2Message => {
    // Later versions keep a response's content in a table of its own.
    const content = hasParts ? foreign.values(parts, id).map((part) => parseJson(String(part))) : [];
    const fields = asObject(parseJson(String(data)));
    return { seq, message: { ...fields, ...(content.length > 0 && { content }), id, type } };
  };
  return foreign.read(() => ({
    messages: foreign.all<{ seq: number }>(later, sessionId, afterSeq).map(toMessage),
    lastKnownId: String(foreign.value(lastKnown, sessionId, afterSeq) ?? ''),
  }));
}

/**
 * An upgrade copies each message into the new table, under the same id, and leaves the old tables as they
 * were. Returns the last copy, and whether the old table has a later prompt, which was reverted since.
 */
export function lastCopy(
  foreign: ForeignDatabase,
  sessionId: string,
): { key: V2Key; isReverted: boolean } | null {
  const sql = `
    SELECT copy.seq, copy.id, EXISTS (
      SELECT 1 FROM message AS later WHERE later.session_id = copy.session_id AND later.time_created > copy.time_created
        AND CASE WHEN json_valid(later.data) THEN later.data ->> '$.role' = 'user' END
    ) AS isReverted
    FROM session_message AS copy JOIN message USING (id)
    WHERE copy.session_id = ? AND typeof(copy.seq) = 'integer' ORDER BY copy.seq DESC LIMIT 1`;
  const row = foreign.read(() =>
    foreign.get<{ seq: number; id: string; isReverted: number }>(sql, sessionId),
  );
  return row ? { key: [row.seq, row.id], isReverted: row.isReverted === 1 } : null;
}
