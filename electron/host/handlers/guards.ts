import type { guardsCalls } from '../../../shared/api/calls/guards';
import type { GuardStatus } from '../../../shared/model/guard-history';
import { guardStatus, lineageOf } from '../../analysis/guards/board';
import {
  type GuardHistory,
  lanesWithin,
  latestDecisions,
  sessionHistory,
} from '../../analysis/guards/history';
import { explainStep } from '../../analysis/guards/why';
import { EngineRows } from '../../store/engine/engine-rows';
import { sessionIdsWithGuardEvents } from '../../store/guards/guard-events';
import { guardedSessionIds } from '../../store/guards/guard-rows';
import { SessionReader } from '../../store/session-reader';
import { listSessions } from '../../store/sessions';
import type { Store } from '../../store/store';
import { systemProcesses } from '../../support/processes';
import type { HandlersFor, HostContext } from '../context';
import { latestOnly } from '../latest-only';
import { engineOf } from '../services/engine.service';
import { reading } from './reading';

/** Moving the cursor asks about one session again and again. */
const latestHistory = latestOnly<GuardHistory>();

function historyOf(reader: SessionReader, context: HostContext): GuardHistory {
  return latestHistory(context, `${reader.key} ${reader.session.revision}`, () => sessionHistory(reader));
}

function isOurs({ store, session }: SessionReader): boolean {
  return new EngineRows(store).find(session.id) !== null;
}

function guardBoard(store: Store): GuardStatus[] {
  const guarded = new Set([...guardedSessionIds(store), ...sessionIdsWithGuardEvents(store)]);
  const processes = systemProcesses();
  return listSessions(store)
    .filter(({ id }) => guarded.has(id))
    .map(({ id }) => new SessionReader(store, id))
    .map((reader) => guardStatus(reader, isOurs(reader), processes))
    .filter(({ hasGuards }) => hasGuards);
}

export const guardsHandlers: HandlersFor<typeof guardsCalls> = {
  'guards.board': (_, { store }) => store.read(() => guardBoard(store)),
  'guards.status': reading((reader) => guardStatus(reader, isOurs(reader), systemProcesses())),
  'guards.lineage': reading(lineageOf),
  'guards.lanes': reading((reader, { fromStep, toStep }, context) =>
    lanesWithin(historyOf(reader, context), fromStep, toStep),
  ),
  'guards.decisions': reading((reader, { limit }, context) =>
    latestDecisions(historyOf(reader, context), limit),
  ),
  'guards.why': reading((reader, { step }, context) =>
    explainStep(reader, historyOf(reader, context), step, isOurs(reader)),
  ),
  'guards.clearCooldown': async ({ id }, context) => (await engineOf(context)).clearCooldown(id),
  'guards.resetBreaker': async ({ id }, context) => (await engineOf(context)).resetBreaker(id),
};
