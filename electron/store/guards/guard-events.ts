import type { SessionEvent } from '../../../shared/model/events';
import { GUARD_EVENT_TYPES, type GuardEvent } from '../../../shared/model/guards';
import type { Store } from '../store';

export type LoggedGuardEvent = SessionEvent<GuardEvent> & { sessionId: string };

type Row = Omit<SessionEvent, 'type'> & { data: string; sessionId: string };

const ALL_TYPES = JSON.stringify(GUARD_EVENT_TYPES);
/** For a query of events. Guard events that name no line were written by a held review, and not read from a log. */
export const IS_OF_HOLD = `line IS NULL AND type IN (SELECT value FROM json_each('${ALL_TYPES}'))`;
const SELECT = `SELECT e.id, step, line, time, data, s.id AS sessionId FROM events e JOIN sessions s ON s.key = e.session`;

/** Of all sessions, in the order of writing. */
export function guardEventsAfter(store: Store, eventId: number): LoggedGuardEvent[] {
  const sql = `${SELECT} WHERE e.id > ? AND +type IN (SELECT value FROM json_each(?)) ORDER BY e.id`;
  return store.all<Row>(sql, eventId, ALL_TYPES).map(parse);
}

/** The latest event of each type that a session has, in the order of writing. */
export function latestGuardEvents(store: Store, sessionId: string): LoggedGuardEvent[] {
  const sql = `${SELECT} WHERE e.id IN (
    SELECT (SELECT max(id) FROM events WHERE type = value AND session = (SELECT key FROM sessions WHERE id = ?))
    FROM json_each(?)) ORDER BY e.id`;
  return store.all<Row>(sql, sessionId, ALL_TYPES).map(parse);
}

export function sessionIdsWithGuardEvents(store: Store): string[] {
  const sql = `SELECT id FROM sessions WHERE EXISTS (
    SELECT 1 FROM events WHERE session = key AND type IN (SELECT value FROM json_each(?)))`;
  return store.values(sql, ALL_TYPES);
}

function parse({ data, ...place }: Row): LoggedGuardEvent {
  return { ...(JSON.parse(data) as GuardEvent), ...place };
}
