import { asObject, asObjects, type JsonObject } from '../../../support/json';
import { asTime } from '../../fields';

/** A response that is still unfinished after this long belongs to a run that died. */
export const ABANDONED_AFTER_MS = 60 * 60_000;

/** One tool result that left the context. Its text stays on disk, marked only with the time. */
export interface Pruned {
  callID: unknown;
  time: number;
}

export type Entry<Message> = { message: Message } | { pruned: Pruned[] };

export function createdAt(info: JsonObject): number | null {
  return asTime(asObject(info.time).created);
}

export function prunedIn(message: JsonObject): Pruned[] {
  return asObjects(message.parts).flatMap(({ callID, state }) => {
    const time = asTime(asObject(asObject(state).time).compacted);
    return time ? [{ callID, time }] : [];
  });
}

/** Puts each pruning before the first message that was made after it. */
export function interleave<Message>(
  messages: Message[],
  pruned: Pruned[],
  timeOf: (message: Message) => number | null,
): Entry<Message>[] {
  const entries: Entry<Message>[] = [];
  let waiting = pruned;
  for (const message of messages) {
    const time = timeOf(message) ?? 0;
    const due = waiting.filter((it) => it.time <= time);
    if (due.length > 0) {
      entries.push({ pruned: due });
      waiting = waiting.filter((it) => it.time > time);
    }
    entries.push({ message });
  }
  return waiting.length > 0 ? [...entries, { pruned: waiting }] : entries;
}
