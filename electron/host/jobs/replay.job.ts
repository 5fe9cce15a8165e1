import { seedCount } from '../../../shared/model/replay-seeds';
import { logFor, modelFor } from '../../replay/inputs';
import { recordRun } from '../../replay/record-run';
import { Runs } from '../../replay/runs';
import { recordSweep } from '../../replay/sweep/record-sweep';
import type { JobDefinition } from '../context';

/** Records a run that `replay.start` has created. That handler notes any other ending. */
export default {
  kind: 'replay',
  async run({ id }, { store, machine, signal, report }) {
    const runs = new Runs(store.folder);
    const { spec, seeds } = runs.get(id);
    if (seeds) {
      let done = 0;
      const onRun = (): void => report({ done: ++done, total: seedCount(seeds) });
      return recordSweep(runs, id, { spec, seeds, store, where: { store: store.folder }, signal, onRun });
    }
    const log = logFor(spec, store);
    await recordRun(runs, id, {
      spec,
      log,
      signal,
      model: modelFor(spec, store, machine),
      onProgress: ({ steps }) => report({ done: steps, total: log.count }),
    });
  },
} satisfies JobDefinition<{ id: string }, void>;
