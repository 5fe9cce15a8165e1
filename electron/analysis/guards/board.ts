import type { Decision, GuardStatus, LineageEntry } from '../../../shared/model/guard-history';
import type { Session } from '../../../shared/model/session';
import { EngineRows } from '../../store/engine/engine-rows';
import { latestGuardEvents, sessionIdsWithGuardEvents } from '../../store/guards/guard-events';
import { GuardRows, guardedSessionIds } from '../../store/guards/guard-rows';
import { SessionReader } from '../../store/session-reader';
import { childSessions, findSession, listSessions } from '../../store/sessions';
import type { Store } from '../../store/store';
import type { Processes } from '../../support/processes';
import { decisionOf, decisionOfCompaction } from './decisions';
import { isAttempt } from './history';

export function guardBoard(store: Store, processes: Processes): GuardStatus[] {
  const guarded = new Set([...guardedSessionIds(store), ...sessionIdsWithGuardEvents(store)]);
  return listSessions(store)
    .filter(
      ({ id, compactionCount, relation }) =>
        guarded.has(id) || compactionCount > 0 || relation === 'continuation',
    )
    .map((session) => guardStatus(store, session, processes));
}

export function guardStatus(store: Store, session: Session, processes: Processes): GuardStatus {
  const state = new GuardRows(store, session.id).read();
  return {
    ...state,
    session,
    isOurs: new EngineRows(store).find(session.id) !== null,
    liveness: state.lock && processes.liveness(state.lock),
    hasEnded: continuationsOf(store, session.id).length > 0,
    last: lastAttempt(store, session),
  };
}

function lastAttempt(store: Store, { id, compactionCount }: Session): Decision | null {
  const told = latestGuardEvents(store, id)
    .flatMap((event) => decisionOf(event) ?? [])
    .findLast(isAttempt);
  const compaction = compactionCount > 0 ? new SessionReader(store, id).compactions().at(-1) : undefined;
  if (!compaction) return told ?? null;
  return told && told.step >= compaction.step ? told : decisionOfCompaction(compaction);
}

function continuationsOf(store: Store, id: string): Session[] {
  return childSessions(store, id).filter(({ relation }) => relation === 'continuation');
}

/** A damaged log can make a session its own ancestor, so none is visited twice. */
export function lineageOf(store: Store, session: Session): LineageEntry[] {
  let first = session;
  for (const seen = new Set([first.id]); first.relation === 'continuation' && first.parentId !== null; ) {
    const parent = findSession(store, first.parentId)?.session;
    if (!parent || seen.has(parent.id)) break;
    seen.add(parent.id);
    first = parent;
  }
  const entries = new Map<string, LineageEntry>();
  const waiting = [{ session: first, depth: 0 }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    if (entries.has(next.session.id)) continue;
    const children = continuationsOf(store, next.session.id);
    const depth = next.depth + 1;
    entries.set(next.session.id, { ...next, continuations: children.length });
    waiting.push(...children.toReversed().map((child) => ({ session: child, depth })));
  }
  return entries.size > 1 ? [...entries.values()] : [];
}
