import type { SessionTree, TreeRef, treeCalls } from '../../../shared/api/calls/tree';
import { MemscopeError } from '../../../shared/model/errors';
import { TREE_FORMATS } from '../../../shared/model/imported-tree';
import type { Job } from '../../../shared/model/job';
import { nameOf } from '../../../shared/model/tree';
import { summaryLineage } from '../../analysis/summary-lineage';
import { Runs } from '../../replay/runs';
import { readRunTree } from '../../replay/tree/run-tree';
import { SessionReader } from '../../store/session-reader';
import type { Store } from '../../store/store';
import { TreeReader } from '../../store/tree/tree-reader';
import { findSessionTree } from '../../store/tree/trees';
import { type Moment, momentAfterAppend, momentAfterBuilds } from '../../summary-tree/history';
import { cellsIn, nodeDetail, sizeBuckets, tracePhrase, viewFrame } from '../../summary-tree/inspect';
import { savedView } from '../../summary-tree/reconstruct';
import type { HandlersFor } from '../context';
import reconstructJob from '../jobs/reconstruct-tree.job';
import { reading } from './reading';

function withTree<Result>(store: Store, tree: TreeRef, read: (reader: TreeReader) => Result): Result {
  if ('run' in tree) {
    const runs = new Runs(store.folder);
    return readRunTree(runs.folderOf(runs.get(tree.run).id), read);
  }
  return store.read(() => {
    const entry = findSessionTree(store, tree.session);
    if (!entry) throw new MemscopeError('not-found', 'This session has no summary tree.');
    return read(new TreeReader(store, entry.key));
  });
}

function momentOf(reader: TreeReader, at: { tree: TreeRef; step: number; afterBuilds: boolean }): Moment {
  const messages =
    'run' in at.tree ? Math.min(at.step + 1, reader.messageCount()) : reader.messageCountAtStep(at.step);
  return at.afterBuilds ? momentAfterBuilds(reader, messages) : momentAfterAppend(reader, messages - 1);
}

function sessionTree(store: Store, id: string): SessionTree {
  const session = new SessionReader(store, id);
  const entry = findSessionTree(store, id);
  if (!TREE_FORMATS.includes(session.session.format))
    return { state: entry ? 'ready' : 'none', imported: null };
  if (entry?.sourceRevision !== session.session.revision) return { state: 'stale', imported: null };
  const reconstructed = new Set(
    new TreeReader(store, entry.key).viewLines('chat', session.session.steps).map(nameOf),
  );
  const lines = savedView(session);
  const saved = lines ? new Set(lines.map(nameOf)) : reconstructed;
  const imported = {
    hasSavedView: lines !== null,
    onlySaved: [...saved].filter((name) => !reconstructed.has(name)),
    onlyReconstructed: [...reconstructed].filter((name) => !saved.has(name)),
  };
  return { state: 'ready', imported };
}

/** The reconstructions under way, by session, so that two pages share one. */
const reconstructions = (): Map<string, Job<void>> => new Map();

export const treeHandlers: HandlersFor<typeof treeCalls> = {
  'tree.ofSession': ({ id }, { store }) => store.read(() => sessionTree(store, id)),

  'tree.reconstruct': ({ id }, { store, jobs, service }) => {
    if (!TREE_FORMATS.includes(new SessionReader(store, id).session.format)) {
      throw new MemscopeError('refused', 'Only OptChat and OptMem stores bring a tree to reconstruct.');
    }
    const running = service(reconstructions);
    const job =
      running.get(id) ?? jobs.start(reconstructJob, { id }, { label: 'Laying out the summary tree' });
    running.set(id, job);
    void jobs.settled(job).then(() => running.delete(id));
    return job;
  },

  'tree.slice': (input, { store }) =>
    withTree(store, input.tree, (reader) => {
      const { tree, view } = input;
      const moment = momentOf(reader, input);
      const mayBeSaved = 'session' in tree && view === 'chat' && moment.messages === reader.messageCount();
      const saved = mayBeSaved ? savedView(new SessionReader(store, tree.session)) : null;
      return {
        messages: moment.messages,
        cut: saved ?? reader.viewLines(view, moment.messages),
        isSaved: saved !== null,
        cells: cellsIn(reader, moment, input),
      };
    }),

  'tree.node': ({ level, index, phrase, ...at }, { store }) =>
    withTree(store, at.tree, (reader) => nodeDetail(reader, momentOf(reader, at), { level, index }, phrase)),

  'tree.trace': ({ tree, phrase }, { store }) =>
    withTree(store, tree, (reader) => tracePhrase(reader, phrase)),

  'tree.frame': ({ run, step, view }, { store }) =>
    withTree(store, { run }, (reader) => viewFrame(reader, view, step)),

  'tree.sizes': ({ run, fromStep, toStep, maxBuckets }, { store }) =>
    withTree(store, { run }, (reader) => sizeBuckets(reader, fromStep, toStep, maxBuckets)),

  'tree.batchesAround': ({ run, step, view }, { store }) =>
    withTree(store, { run }, (reader) => ({
      before: reader.batchBefore(view, step),
      after: reader.batchAfter(view, step),
    })),

  'tree.summaries': reading((reader, { phrase }) => summaryLineage(reader, phrase)),
};
