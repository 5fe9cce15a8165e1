import type { engineCalls } from '../../../shared/api/calls/engine';
import { MemscopeError } from '../../../shared/model/errors';
import { isoTime } from '../../../shared/model/iso-time';
import { exportWindow } from '../../engine/export/export-window';
import { currentSession } from '../../engine/live-window';
import { engineStatus } from '../../engine/status';
import { storedModel } from '../../models/stored';
import { SessionReader } from '../../store/session-reader';
import { findSession } from '../../store/sessions';
import { TreeReader } from '../../store/tree/tree-reader';
import { findSessionTree } from '../../store/tree/trees';
import { zoom } from '../../summary-tree/zoom';
import { agentMessages, appendAgentMessages } from '../agent-messages';
import type { HandlersFor } from '../context';
import startEngine, { engineOf } from '../services/engine.service';
import { reading } from './reading';

export const engineHandlers: HandlersFor<typeof engineCalls> = {
  async 'engine.create'({ settings, ...details }, context) {
    const { store, machine } = context;
    const engine = await engineOf(context);
    return store.write(() => {
      if (details.id !== undefined && findSession(store, details.id)) {
        engine.configure(details.id, settings);
        return { sessionId: engine.currentId(details.id), created: false };
      }
      const summarizer = storedModel(store, machine, 'summary') ? 'model' : 'offline';
      return {
        sessionId: engine.create({ ...details, settings: { summarizer, ...settings } }),
        created: true,
      };
    });
  },

  'engine.append': async ({ id, messages }, context) =>
    appendAgentMessages(await engineOf(context), id, messages),

  'engine.window': ({ id, format, wait }, { store, service }) =>
    service(startEngine).run(async (engine, signal) => {
      const window = await engine.window(id, { wait, signal });
      const { session, tokens, limits, compaction } = window;
      return {
        sessionId: session.id,
        tokens,
        budgetTokens: limits.budgetTokens,
        triggerTokens: limits.triggerTokens,
        compaction,
        ...agentMessages(store, window, format),
      };
    }),

  'engine.compact': ({ id, ...request }, { service }) =>
    service(startEngine).run((engine, signal) =>
      engine.compact(engine.currentId(id), { ...request, signal }),
    ),

  'compact.copy': ({ id, step: asked, settings, pins, focus, summary }, { store, service }) =>
    service(startEngine).run(async (engine, signal) => {
      const reader = new SessionReader(store, id);
      const step = asked ?? Math.max(0, reader.session.steps - 1);
      const fork = engine.fork(id, step, { ...settings, review: 'never' });
      for (const fact of pins) if (fact !== '') engine.setPinned(fork, fact, true);
      const result = await engine.compact(fork, { trigger: 'manual', focus, summary, signal });
      return { ...result, retryAt: isoTime(result.retryAt), step, line: reader.lazyStep(step).line };
    }),

  'engine.zoom': ({ id, message, n }, { store }) =>
    store.read(() => {
      const tree = findSessionTree(store, currentSession(store, id).id);
      if (tree) return { text: zoom(new TreeReader(store, tree.key), message, n) };
      throw new MemscopeError(
        'not-found',
        'There is nothing to zoom until the tree strategy has compacted this session.',
      );
    }),

  async 'engine.undo'({ id, step }, context) {
    const engine = await engineOf(context);
    return context.store.write(() => {
      if (step !== undefined && engineStatus(context.store, id)?.undoStep !== step) {
        throw new MemscopeError('conflict', `The compaction at step ${step} is no longer the latest one.`);
      }
      return { sessionId: engine.undo(id) };
    });
  },

  'engine.pin': async ({ id, fact, pinned }, context) => ({
    pins: (await engineOf(context)).setPinned(id, fact, pinned),
  }),
  'engine.configure': async ({ id, settings }, context) => (await engineOf(context)).configure(id, settings),
  'engine.end': ({ id }, { service }) =>
    service(startEngine).run(async (engine, signal) => ({ flushError: await engine.end(id, signal) })),
  'engine.status': ({ id }, { store }) => store.read(() => engineStatus(store, id)),
  'engine.export': reading((reader, { format, step }) => exportWindow(reader, format, step)),
};
