import { type SeedRun, type SweepReport, sweepHeadline } from '../../../shared/model/replay-seeds';
import { formatCount } from '../format';
import { formatTable } from '../table';
import { breachLines } from './report';

const MAX_SEEDS_LISTED = 20;

function policyRow(policy: string, runs: SeedRun[]): string[] {
  const sum = (count: (run: SeedRun) => number): string =>
    formatCount(runs.reduce((total, run) => total + (run.policy === policy ? count(run) : 0), 0));
  return [
    policy,
    sum(() => 1),
    sum(({ violations }) => Number(violations.length > 0)),
    sum(({ inconclusive }) => Number(inconclusive !== null)),
    sum(({ messages }) => messages),
    sum(({ batches }) => batches),
  ];
}

export function sweepReport({ runs, elapsedMs }: SweepReport): string {
  const rows = [...new Set(runs.map(({ policy }) => policy))].map((policy) => policyRow(policy, runs));
  const broken = runs.flatMap(({ violations: [first], seed }) => (first ? { seed, ...first } : []));
  const [earliest] = broken.toSorted((a, b) => a.step - b.step);
  const listed = broken.slice(0, MAX_SEEDS_LISTED).map((one) => `Seed ${one.seed}: ${breachLines(one)[0]}`);
  if (broken.length > listed.length)
    listed.push(`And ${formatCount(broken.length - listed.length)} more, which --json lists.`);
  return [
    `Seeds replayed: ${formatCount(runs.length)}, in ${(elapsedMs / 1000).toFixed(1)} s`,
    '',
    formatTable(['Policy', 'Seeds ', 'Violated ', 'Inconclusive ', 'Messages ', 'Compactions '], rows, '  '),
    '',
    ...(listed.length > 0 ? [...listed, ''] : []),
    sweepHeadline(runs),
    ...(earliest ? [`Reproduce the earliest violation with: ${earliest.command}`] : []),
  ].join('\n');
}
