import type { ForeignDatabase } from '../../../../store/foreign/database';
import { lastCopy, readV2Changes, type V2Key, type V2Message } from '../../../../store/foreign/opencode-v2';
import { asObject, type JsonObject } from '../../../../support/json';
import { ABANDONED_AFTER_MS, createdAt } from '../timeline';

/** `hasOldRows` says that the session began in the tables of version 1, and was read from them so far. */
export function* v2Changes(
  database: ForeignDatabase,
  sessionID: string,
  progress: { after?: V2Key },
  hasOldRows: boolean,
): Generator<JsonObject, boolean> {
  const isUpgrade = hasOldRows && !progress.after;
  const copy = isUpgrade ? lastCopy(database, sessionID) : null;
  const [seq, id] = progress.after ?? copy?.key ?? [-1, ''];
  const { lastKnownId, messages } = readV2Changes(database, sessionID, seq);
  const ready = messages.slice(0, finishedCount(messages));
  const isReverted = isUpgrade ? (copy?.isReverted ?? true) : lastKnownId !== id;
  if (ready.length > 0 && isReverted) {
    progress.after = [seq, lastKnownId];
    yield { type: 'reverted', sessionID, after: lastKnownId };
  }
  for (const { seq, message } of ready) {
    progress.after = [seq, String(message.id)];
    yield { type: 'message-v2', sessionID, message };
  }
  return ready.length === messages.length;
}

/** Rows change while they run, and what we store cannot, so a message waits until it is done. */
function finishedCount(messages: V2Message[]): number {
  const lastResponse = messages.findLastIndex(({ message }) => message.type === 'assistant');
  const waiting = messages.findIndex(({ message }, index) => {
    if (index < lastResponse || Date.now() - (createdAt(message) ?? 0) > ABANDONED_AFTER_MS) return false;
    if (message.type !== 'assistant')
      return message.status === 'running' && !asObject(message.metadata).background;
    return asObject(message.time).completed === undefined && !message.error;
  });
  return waiting < 0 ? messages.length : waiting;
}
