import type { Violation } from '../../../shared/model/replay';
import type { EngineTotals } from '../../../shared/model/replay-engine';
import type { ReplayReport } from '../../../shared/model/replay-report';
import { formatCount, formatPlace } from '../format';
import { formatTable } from '../table';

function countsLine(title: string, counts: Record<string, number>): string[] {
  const items = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .sort((a, b) => b[1] - a[1]);
  return items.length === 0
    ? []
    : [`${title}: ${items.map(([name, count]) => `${name} ${formatCount(count)}`).join(', ')}`];
}

function engineLines({ attempts, faults, truncations }: EngineTotals): string[] {
  const stuck = `Times that the policy could not get under the budget, and old turns were dropped: ${formatCount(truncations)}`;
  return [
    ...countsLine('Attempts', attempts),
    ...countsLine('Faults', faults),
    ...(truncations > 0 ? [stuck] : []),
  ];
}

export function replayedLine({ messages, elapsedMs }: ReplayReport, totals: string): string {
  return `Messages replayed: ${formatCount(messages)}, in ${(elapsedMs / 1000).toFixed(1)} s (${totals})`;
}

export function boardOf({ checks, violations, subject }: ReplayReport): string {
  const rows = Object.entries(checks).map(([name, count]) => {
    const broke = violations.some(({ invariant }) => invariant === name);
    const unchecked = subject?.skipped.includes(name) ? 'skipped' : 'not reached';
    return [name, formatCount(count), broke ? 'VIOLATED' : count > 0 ? 'holds' : unchecked];
  });
  return formatTable(['Invariant', 'Checks ', 'Result'], rows, '  ');
}

/** What broke where, and then what a subject printed. */
export function breachLines({ invariant, step, line, message, output }: Violation): string[] {
  const printed = output?.split('\n').map((text) => `  | ${text}`) ?? [];
  return [`${invariant} broke at ${formatPlace(step, line)}. ${message}`, ...printed];
}

export function replayReport(json: ReplayReport): string {
  const { violations, engine, faultsOff, inconclusive } = json;
  const clean = inconclusive ? `Inconclusive. ${inconclusive}` : 'No invariant was violated.';
  const totals = [
    engine ? `rotations ${formatCount(engine.rotations)}` : `nodes ${formatCount(json.nodes)}`,
    `summarizer calls ${formatCount(json.summarizerCalls)}`,
    `${engine ? 'compactions' : 'batches'} ${formatCount(json.batches)}`,
    `restarts ${formatCount(json.restarts)}`,
  ];
  return [
    replayedLine(json, totals.join(', ')),
    ...(engine ? engineLines(engine) : []),
    ...(faultsOff.length > 0 ? [`Faults that this seed turns off: ${faultsOff.join(', ')}`] : []),
    '',
    boardOf(json),
    '',
    ...violations.flatMap(breachLines),
    violations[0] ? `Reproduce it with: ${violations[0].command}` : clean,
  ].join('\n');
}
