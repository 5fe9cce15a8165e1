import type { ReplaySpec, Violation } from '../../../shared/model/replay';
import type { ReplayOutcome } from '../../replay/runner';
import { formatCount, formatTable } from '../output';

/** All but `elapsedMs` and `peakRssBytes` follows from the command line alone. */
export interface ReplayJson {
  policy: string;
  seed: number;
  messages: number;
  nodes: number;
  batches: number;
  restarts: number;
  summarizerCalls: number;
  /** How often each invariant was checked. */
  checks: Record<string, number>;
  violations: (Violation & { command: string })[];
  view: string;
  elapsedMs: number;
  peakRssBytes: number;
}

export function replayJson(
  spec: ReplaySpec,
  outcome: ReplayOutcome,
  command: string,
  elapsedMs: number,
): ReplayJson {
  return {
    policy: spec.policy,
    seed: spec.seed,
    messages: outcome.steps,
    nodes: outcome.nodes,
    batches: outcome.batches,
    restarts: outcome.restartSteps.length,
    summarizerCalls: outcome.summarizerCalls,
    checks: outcome.checks,
    violations: outcome.violations.map((violation) => ({ ...violation, command })),
    view: outcome.view,
    elapsedMs: Math.round(elapsedMs),
    peakRssBytes: process.resourceUsage().maxRSS * 1024,
  };
}

export function replayReport(json: ReplayJson): string {
  const { violations } = json;
  const totals = [
    `nodes ${formatCount(json.nodes)}`,
    `summarizer calls ${formatCount(json.summarizerCalls)}`,
    `batches ${formatCount(json.batches)}`,
    `restarts ${formatCount(json.restarts)}`,
  ];
  const board = Object.entries(json.checks).map(([name, count]) => {
    const broke = violations.some(({ invariant }) => invariant === name);
    return [name, formatCount(count), broke ? 'VIOLATED' : count > 0 ? 'holds' : 'not reached'];
  });
  const verdict = violations.map(
    ({ invariant, step, line, message }) =>
      `${invariant} broke at step ${step}${line === null ? '' : ` (line ${line})`}. ${message}`,
  );
  return [
    `Messages replayed: ${formatCount(json.messages)}, in ${(json.elapsedMs / 1000).toFixed(1)} s (${totals.join(', ')})`,
    '',
    formatTable(['Invariant', 'Checks ', 'Result'], board, '  '),
    '',
    ...verdict,
    violations[0] ? `Reproduce it with: ${violations[0].command}` : 'No invariant was violated.',
  ].join('\n');
}
