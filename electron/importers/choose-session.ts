import { statSync } from 'node:fs';
import { MemscopeError } from '../../shared/model/errors';
import type { Session } from '../../shared/model/session';
import { isPartOfParent, requireSession } from '../store/sessions';
import type { Store } from '../store/store';
import { oneLine } from '../support/text';

const CHOICES_SHOWN = 20;
/** One file of these agents is a database or an export of many sessions, and not the log of one. */
const COLLECTIONS = ['hermes', 'opencode'];

/** A path that has been imported, and the session that the user asked for, if any. */
export interface SessionChoice {
  path: string;
  sessionIds: string[];
  wanted: string | undefined;
}

/** Every session of a folder, a database or an export. Of a single log, its own, without its subagents. */
export function coveredSessions(store: Store, choice: SessionChoice): string[] {
  if (choice.wanted !== undefined) return [oneSession(store, choice)];
  const held = heldSessions(store, choice);
  const isLog = isFile(choice.path) && !held.some(({ format }) => COLLECTIONS.includes(format));
  const mains = mainSessions(held);
  return (isLog && mains.length === 1 ? mains : held).map(({ id }) => id);
}

/** The session that was asked for, or else the path's only main one. If there are several, the error lists them. */
export function oneSession(store: Store, choice: SessionChoice): string {
  const { path, sessionIds, wanted } = choice;
  if (wanted !== undefined) {
    if (sessionIds.includes(wanted)) return wanted;
    throw new MemscopeError(
      'bad-input',
      `${path} has no session "${wanted}". It has: ${listed(sessionIds, ', ') || 'none'}.`,
    );
  }
  const held = heldSessions(store, choice);
  const [only, ...others] = mainSessions(held);
  if (only && others.length === 0) return only.id;
  const choices = held.map(({ id, agent, steps, relation, title }) => {
    const about = [agent, relation, `${steps} ${steps === 1 ? 'step' : 'steps'}`].filter(Boolean).join(', ');
    return `${id}  (${about})  ${oneLine(title ?? '', 60)}`.trimEnd();
  });
  throw new MemscopeError(
    'bad-input',
    `${path} holds ${held.length} sessions. Choose one with --session ID:\n  ${listed(choices, '\n  ')}`,
  );
}

/** The session that was asked for, or else all of the path's, without those that serve another. */
export function mainSessionIds(store: Store, choice: SessionChoice): string[] {
  const mains = choice.wanted === undefined ? mainSessions(heldSessions(store, choice)) : [];
  return mains.length > 1 ? mains.map(({ id }) => id) : [oneSession(store, choice)];
}

/** The logs that a file only refers to are imported with it, after its own sessions. */
function heldSessions(store: Store, { path, sessionIds }: SessionChoice): Session[] {
  const sessions = sessionIds.map((id) => requireSession(store, id).session);
  return isFile(path) ? sessions.filter((session) => session.path === sessions[0]?.path) : sessions;
}

function mainSessions(sessions: Session[]): Session[] {
  const ids = new Set(sessions.map(({ id }) => id));
  return sessions.filter((session) => !(isPartOfParent(session) && ids.has(session.parentId ?? '')));
}

function isFile(path: string): boolean {
  return !statSync(path, { throwIfNoEntry: false })?.isDirectory();
}

function listed(choices: string[], separator: string): string {
  const more = choices.length - CHOICES_SHOWN;
  const rest = more > 0 ? [`and ${more} more, which "memscope inspect" lists`] : [];
  return [...choices.slice(0, CHOICES_SHOWN), ...rest].join(separator);
}
