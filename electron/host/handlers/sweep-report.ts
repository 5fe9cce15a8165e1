import { type SweepReport, seedCount } from '../../../shared/model/replay-seeds';
import { runSweep, type SweepOptions } from '../../replay/sweep/sweep';
import type { HostContext, JobDefinition } from '../context';
import { runToEnd } from '../local-context';

type SweepInput = Pick<SweepOptions, 'spec' | 'seeds' | 'where'>;

/** A job, so that it shows progress and Ctrl-C cancels it. */
const commandSweep: JobDefinition<SweepInput, SweepReport> = {
  kind: 'command-sweep',
  async run(input, { store, signal, report }) {
    const startedAt = performance.now();
    let done = 0;
    const onRun = (): void => report({ done: ++done, total: seedCount(input.seeds) });
    const runs = await runSweep({ ...input, store, signal, onRun });
    return { runs, elapsedMs: Math.round(performance.now() - startedAt) };
  },
};

export function sweepOnce(context: HostContext, input: SweepInput): Promise<SweepReport> {
  return runToEnd(context, commandSweep, input, 'Replaying the seeds');
}
