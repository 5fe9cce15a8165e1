import {
  type Decision,
  type GuardStatus,
  holderName,
  type LineageEntry,
} from '../../../shared/model/guard-history';
import type { Lock } from '../../../shared/model/guards';
import type { Processes } from '../../support/processes';
import type { SessionView } from '../session-view';
import { decisionOf, decisionOfCompaction, decisionOfLock } from './decisions';
import { isAttempt } from './history';

/** `isOurs`: our engine writes the session. */
export function guardStatus(reader: SessionView, isOurs: boolean, processes: Processes): GuardStatus {
  const state = reader.guards();
  return {
    ...state,
    session: reader.session,
    isOurs,
    hasGuards:
      isOurs ||
      Object.values(state).some((guard) => guard !== null) ||
      reader.latestGuardEvents().some(({ type }) => /^(lock|cooldown|breaker)-/.test(type)),
    liveness: state.lock && processes.liveness(state.lock),
    hasEnded: continuationsOf(reader).length > 0,
    last: lastAttempt(reader, state.lock),
  };
}

/** A lock that was taken since the last attempt ended is an attempt under way. */
function lastAttempt(reader: SessionView, lock: Lock | null): Decision | null {
  const ended = lastEnded(reader);
  if (!lock || (ended && (ended.time ?? Infinity) >= lock.acquiredAt)) return ended;
  const step = Math.max(0, reader.session.steps - 1);
  return decisionOfLock(step, lock.acquiredAt, holderName(lock.holder, lock.pid));
}

function lastEnded(reader: SessionView): Decision | null {
  const told = reader
    .latestGuardEvents()
    .flatMap((event) => decisionOf(event) ?? [])
    .findLast(isAttempt);
  const compaction = reader.compactions().at(-1);
  if (!compaction) return told ?? null;
  return told && told.step >= compaction.step ? told : decisionOfCompaction(compaction);
}

function continuationsOf(reader: SessionView): SessionView[] {
  return reader.children().filter(({ session }) => session.relation === 'continuation');
}

/** A damaged log can make a session its own ancestor, so none is visited twice. */
export function lineageOf(reader: SessionView): LineageEntry[] {
  let first = reader;
  for (const seen = new Set([first.session.id]); first.session.relation === 'continuation'; ) {
    const parent = first.parent();
    if (!parent || seen.has(parent.session.id)) break;
    seen.add(parent.session.id);
    first = parent;
  }
  const entries = new Map<string, LineageEntry>();
  const waiting = [{ member: first, depth: 0 }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { member, depth } = next;
    if (entries.has(member.session.id)) continue;
    const children = continuationsOf(member);
    entries.set(member.session.id, { session: member.session, depth, continuations: children.length });
    waiting.push(...children.toReversed().map((child) => ({ member: child, depth: depth + 1 })));
  }
  return entries.size > 1 ? [...entries.values()] : [];
}
