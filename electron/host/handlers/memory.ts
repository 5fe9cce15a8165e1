import type { memoryCalls } from '../../../shared/api/calls/memory';
import { MemscopeError } from '../../../shared/model/errors';
import { exportMemory } from '../../memory/export';
import { memoryMarks } from '../../memory/notes/marks';
import { applyNoteCall, importNotes, memorySettings, noteLists } from '../../memory/notes/notes';
import { requireJob } from '../../memory/procedures/admit';
import { learnJobs } from '../../memory/procedures/learn';
import { createProcedure, requireProcedure, updateProcedure } from '../../memory/procedures/library';
import { searchProcedures } from '../../memory/procedures/search';
import { storedCounter } from '../../models/stored';
import { listCalls, listSegments } from '../../store/memory/learn-jobs';
import { latestSnapshots, readNoteHistory } from '../../store/memory/notes';
import {
  countProcedures,
  deleteProcedure,
  listProcedures,
  readProcedureVersions,
} from '../../store/memory/procedures';
import { requireSession } from '../../store/sessions';
import { expandHome } from '../../support/paths';
import type { HandlersFor } from '../context';
import flushJob from '../jobs/flush.job';
import learnJob from '../jobs/learn.job';
import { reading } from './reading';

/** Which of this host's jobs runs each request. */
const learningRuns = (): Map<string, string> => new Map();

export const memoryHandlers: HandlersFor<typeof memoryCalls> = {
  'memory.settings': (_, { store }) => memorySettings.read(store),
  'memory.setSettings': ({ settings }, { store }) => memorySettings.write(store, settings),

  'memory.notes': (_, { store }) => noteLists(store),
  'memory.noteHistory': ({ limit }, { store }) => readNoteHistory(store, limit),
  'memory.snapshots': (_, { store }) => latestSnapshots(store),
  'memory.editNote': ({ target, previous, content }, { store }) => {
    const action = previous === null ? 'add' : content === null ? 'remove' : 'replace';
    const origin = { author: 'person', sessionId: null, step: null, time: Date.now(), exact: true } as const;
    return applyNoteCall(store, { action, target, content, old_text: previous }, origin);
  },
  'memory.callTool': ({ input, id = null }, { store }) => {
    const step = id === null ? null : Math.max(0, requireSession(store, id).session.steps - 1);
    return applyNoteCall(store, input, { author: 'agent', sessionId: id, step, time: Date.now() });
  },
  'memory.importNotes': ({ target, text }, { store }) => importNotes(store, target, text, Date.now()),
  'memory.flush': (input, { jobs }) => jobs.start(flushJob, input, { label: 'Saving notes' }),
  'memory.marks': reading((reader) => memoryMarks(reader)),

  'memory.procedures': (query, { store }) => ({
    total: countProcedures(store),
    procedures: query.query.trim() ? searchProcedures(store, query) : listProcedures(store, query.limit),
  }),
  'memory.procedure': ({ filename }, { store }) =>
    store.read(() => ({
      ...requireProcedure(store, filename),
      versions: readProcedureVersions(store, filename),
    })),
  'memory.saveProcedure': async ({ filename, expectedVersion, texts }, { store }) => {
    const edit = {
      store,
      count: await storedCounter(store),
      author: 'person',
      updatedAt: Date.now(),
    } as const;
    return expectedVersion === null
      ? createProcedure(edit, filename, texts)
      : updateProcedure(edit, filename, expectedVersion, texts);
  },
  'memory.deleteProcedure': ({ filename }, { store }) =>
    deleteProcedure(store, requireProcedure(store, filename).filename),

  'memory.learn': (input, { jobs, service, machine }) => {
    const jobIds = service(learningRuns);
    if (jobIds.has(input.requestId)) throw new MemscopeError('conflict', 'That request is already running.');
    const path = input.path && expandHome(input.path, machine.home);
    const job = jobs.start(learnJob, { ...input, path }, { label: 'Learning procedures' });
    jobIds.set(input.requestId, job.id);
    void jobs.settled(job).then(() => jobIds.delete(input.requestId));
    return job;
  },
  'memory.cancelLearning': ({ requestId }, { jobs, service }) => {
    const id = service(learningRuns).get(requestId);
    if (!id)
      throw new MemscopeError(
        'refused',
        'That job is not running in this app: stop it where it was started.',
      );
    jobs.cancel(id);
  },
  'memory.learnJobs': (_, { store }) => learnJobs(store, Date.now()),
  'memory.learnSegments': ({ requestId }, { store }) => listSegments(store, requireJob(store, requestId).key),
  'memory.learnCalls': ({ requestId, segment }, { store }) =>
    listCalls(store, requireJob(store, requestId).key, segment),

  'memory.export': (request, { store, machine }) =>
    store.read(() => exportMemory(store, { ...request, folder: expandHome(request.folder, machine.home) })),
};
