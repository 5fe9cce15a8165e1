import type { guardsCalls } from '../../../shared/api/calls/guards';
import { guardBoard, guardStatus, lineageOf } from '../../analysis/guards/board';
import {
  type GuardHistory,
  lanesWithin,
  latestDecisions,
  sessionHistory,
} from '../../analysis/guards/history';
import { explainStep } from '../../analysis/guards/why';
import { EngineRows } from '../../store/engine/engine-rows';
import type { SessionReader } from '../../store/session-reader';
import { systemProcesses } from '../../support/processes';
import type { HandlersFor, HostContext, Service } from '../context';
import startEngine from '../services/engine.service';
import { reading } from './reading';

/** Moving the cursor asks about one session again and again. */
function latestHistory(): Service & { of(reader: SessionReader): GuardHistory } {
  let latest: { version: string; history: GuardHistory } | null = null;
  return {
    of(reader) {
      const version = `${reader.key} ${reader.session.revision}`;
      if (latest?.version !== version) latest = { version, history: sessionHistory(reader) };
      return latest.history;
    },
  };
}

function withHistory<Input extends { id: string }, Output>(
  read: (history: GuardHistory, input: Input, reader: SessionReader) => Output,
): (input: Input, context: HostContext) => Output {
  return reading((reader, input: Input, { service }) =>
    read(service(latestHistory).of(reader), input, reader),
  );
}

export const guardsHandlers: HandlersFor<typeof guardsCalls> = {
  'guards.board': (_, { store }) => store.read(() => guardBoard(store, systemProcesses())),
  'guards.status': reading(({ store, session }) => guardStatus(store, session, systemProcesses())),
  'guards.lineage': reading(({ store, session }) => lineageOf(store, session)),
  'guards.lanes': withHistory((history, { fromStep, toStep }) => lanesWithin(history, fromStep, toStep)),
  'guards.decisions': withHistory((history, { limit }) => latestDecisions(history, limit)),
  'guards.why': withHistory((history, { id, step }, reader) =>
    explainStep(reader, history, step, new EngineRows(reader.store).find(id) !== null),
  ),
  'guards.clearCooldown': async ({ id }, { service }) =>
    (await service(startEngine).engine()).clearCooldown(id),
  'guards.resetBreaker': async ({ id }, { service }) =>
    (await service(startEngine).engine()).resetBreaker(id),
};
