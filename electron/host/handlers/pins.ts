import type { pinCalls } from '../../../shared/api/calls/pins';
import { MemscopeError } from '../../../shared/model/errors';
import { givenNotes } from '../../analysis/given-back';
import { EngineRows } from '../../store/engine/engine-rows';
import { addPin, allPins, pinsAt, removePin } from '../../store/pins';
import { requireSession } from '../../store/sessions';
import type { Store } from '../../store/store';
import type { HandlersFor } from '../context';
import { reading } from './reading';

/** A session of the engine's may have rotated into another. */
function goesOnIn(store: Store, id: string): string {
  const rows = new EngineRows(store);
  const root = rows.find(id)?.root;
  return (root === undefined ? null : rows.tip(root)?.id) ?? requireSession(store, id).session.id;
}

export const pinHandlers: HandlersFor<typeof pinCalls> = {
  'pins.list': ({ sessionId, project }, { store }) => ({
    pins:
      sessionId === undefined && project === undefined
        ? allPins(store)
        : pinsAt(store, { sessionId: sessionId && goesOnIn(store, sessionId), project }),
  }),
  'pins.add': ({ text, scope, sessionId, project, step = null }, { store }) =>
    store.write(() => {
      const session = sessionId === undefined ? null : requireSession(store, sessionId).session;
      if (scope === 'session') {
        if (!session) throw new MemscopeError('bad-input', 'Name the session that the pin is for.');
        const id = goesOnIn(store, session.id);
        return addPin(store, { text, sessionId: id, step: id === session.id ? step : null });
      }
      const folder = project ?? session?.project;
      if (!folder) throw new MemscopeError('bad-input', 'This session names no project to pin it for.');
      // Only a quotation is tied to its session, and is erased with it.
      return addPin(store, {
        text,
        project: folder,
        sessionId: step === null ? null : (sessionId ?? null),
        step,
      });
    }),
  'pins.remove': ({ pinId }, { store }) => {
    if (!removePin(store, pinId)) throw new MemscopeError('not-found', `There is no pin ${pinId}.`);
  },
  'session.givenBack': reading((reader, { step }) => givenNotes(reader, step)),
};
