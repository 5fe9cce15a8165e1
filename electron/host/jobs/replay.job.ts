import { logFor, modelFor } from '../../replay/inputs';
import { runReplay } from '../../replay/runner';
import { Runs } from '../../replay/runs';
import type { JobDefinition } from '../context';

/** Records a run that `replay.start` has created. That handler notes any other ending. */
const replayJob: JobDefinition<{ id: string }, void> = {
  kind: 'replay',
  async run({ id }, { store, machine, signal, report }) {
    const runs = new Runs(store.folder);
    const { spec } = runs.get(id);
    const startedAt = performance.now();
    const log = logFor(spec, store);
    runs.update(id, { totalSteps: log.count });
    const { violations } = await runReplay({
      spec,
      log,
      signal,
      folder: runs.folderOf(id),
      model: modelFor(spec, store, machine),
      onProgress(progress) {
        runs.update(id, { ...progress, elapsedMs: performance.now() - startedAt });
        report({ done: progress.steps, total: log.count });
      },
    });
    runs.update(id, { violations, state: violations.length > 0 ? 'violated' : 'passed' });
  },
};

export default replayJob;
