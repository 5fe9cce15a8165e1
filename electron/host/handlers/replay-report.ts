import type { ReplaySpec } from '../../../shared/model/replay';
import { whyInconclusive } from '../../../shared/model/replay-proof';
import type { ReplayReport } from '../../../shared/model/replay-report';
import type { Model } from '../../models/model';
import { commandFor, type Whereabouts } from '../../replay/command-line';
import { logFor } from '../../replay/inputs';
import { recordRun } from '../../replay/record-run';
import { runAndForget } from '../../replay/runner';
import { Runs } from '../../replay/runs';
import type { ReplayOutcome, ShrunkTarget } from '../../replay/simulation';
import { faultsOff } from '../../replay/swarm';
import type { HostContext, JobDefinition } from '../context';
import { runToEnd } from '../local-context';
import { titleOf } from './replay';

export interface Keeping {
  shrinkTo?: ShrunkTarget;
  /** The folder of the store whose Replay screen is to list the run. */
  recordIn?: string | null;
}

/** A job, so that it shows progress and Ctrl-C cancels it. */
const commandReplay: JobDefinition<
  { spec: ReplaySpec; model: Model | null; command: string } & Keeping,
  { outcome: ReplayOutcome; elapsedMs: number }
> = {
  kind: 'command-replay',
  async run({ spec, model, command, shrinkTo, recordIn }, { store, signal, report }) {
    const log = logFor(spec, store);
    const onProgress = ({ steps }: { steps: number }): void => report({ done: steps, total: log.count });
    const options = { spec, log, model, signal, onProgress, shrinkTo };
    const runs = recordIn ? new Runs(recordIn) : null;
    const id = runs?.create({ spec, title: titleOf(spec, store), command }).id ?? '';
    const startedAt = performance.now();
    try {
      const outcome = await (runs ? recordRun(runs, id, options) : runAndForget(options));
      return { outcome, elapsedMs: performance.now() - startedAt };
    } catch (error) {
      runs?.delete(id);
      throw error;
    }
  },
};

/** Runs a replay to its end. */
export async function replayOnce(
  context: HostContext,
  spec: ReplaySpec,
  model: Model | null,
  where: Whereabouts,
  keeping: Keeping = {},
): Promise<ReplayReport> {
  const command = commandFor(spec, where);
  const input = { spec, model, command, ...keeping };
  const { outcome, elapsedMs } = await runToEnd(context, commandReplay, input, 'Replaying');
  return {
    policy: spec.policy,
    seed: spec.seed,
    messages: outcome.steps,
    nodes: outcome.nodes,
    batches: outcome.batches,
    restarts: outcome.restartSteps.length,
    summarizerCalls: outcome.summarizerCalls,
    modelCalls: outcome.modelCalls ?? null,
    faultsOff: faultsOff(spec),
    engine: outcome.engine ?? null,
    subject: outcome.subject ?? null,
    checks: outcome.checks,
    violations: outcome.violations.map((violation) => ({ ...violation, command })),
    inconclusive: outcome.violations.length > 0 ? null : whyInconclusive(spec, outcome),
    shrunk: outcome.shrunk ?? null,
    view: outcome.view,
    elapsedMs: Math.round(elapsedMs),
    peakRssBytes: process.resourceUsage().maxRSS * 1024,
  };
}
