import type { SessionDetails } from '../../../../shared/model/session';
import { asObject, asString, type JsonObject } from '../../../support/json';
import type { Reading } from './state';

/** A fork's replay is written in one burst, so a pause this long ends it. */
const REPLAY_PAUSE_MS = 500;
const UUID_V7 = /^([0-9a-f]{8})-([0-9a-f]{4})-7/;

export function parentOf(meta: JsonObject): Partial<SessionDetails> {
  const spawn = asObject(asObject(asObject(meta.source).subagent).thread_spawn);
  const spawner = asString(spawn.parent_thread_id) ?? asString(meta.parent_thread_id);
  if (spawner) return { parentId: spawner, relation: 'subagent' };
  const original = asString(meta.forked_from_id);
  if (original) return { parentId: original, relation: 'fork' };
  const base = asString(asObject(meta.history_base).thread_id);
  return base && base !== meta.id ? { parentId: base, relation: 'continuation' } : {};
}

/**
 * Finds where a fork stops replaying its parent. The replay has new timestamps but its old turn
 * ids, and those hold the time at which they were made.
 */
export function followFork({ state, writer, record, time }: Reading, turnId: unknown): void {
  const { fork } = state;
  if (!fork) return;
  const turnTime = timeOfId(turnId);
  const forkTime = timeOfId(state.id);
  let isOwn: boolean;
  if (turnTime !== null && forkTime !== null) {
    fork.datedTurns = true;
    isOwn = turnTime >= forkTime;
    fork.replaying ||= !isOwn;
  } else {
    isOwn = !fork.datedTurns && time !== null && time - (fork.lastTime ?? time) >= REPLAY_PAUSE_MS;
  }
  fork.lastTime = time ?? fork.lastTime;
  if (!isOwn) return;
  if (fork.replaying) writer.endInheritedPart(record.line);
  state.fork = null;
}

function timeOfId(id: unknown): number | null {
  const match = UUID_V7.exec(asString(id) ?? '');
  return match ? Number.parseInt(`${match[1]}${match[2]}`, 16) : null;
}
