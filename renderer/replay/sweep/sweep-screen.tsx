import { type ReactNode, useEffect, useRef } from 'react';
import type { Run } from '../../../shared/model/replay';
import {
  type SeedRun,
  type Seeds,
  seedCount,
  specOfSeed,
  sweepHeadline,
} from '../../../shared/model/replay-seeds';
import { call, refresh, useCall } from '../../app/calls';
import { navigate, updateRoute } from '../../app/router';
import { useOnce } from '../../app/use-once';
import {
  type Column,
  formatCount,
  Loaded,
  Problem,
  plural,
  SafeText,
  ScrollArea,
  Section,
  Table,
  toastError,
} from '../../ui';
import { playOnOpen } from '../playback';
import { RunHeader } from '../run-header';
import { SeedCounts, SeedGrid } from './seed-grid';
import './sweep.css';

const POLL_MS = 400;
const MAX_VIOLATIONS_LISTED = 100;

const COLUMNS: Column<SeedRun>[] = [
  { title: 'Seed', align: 'end', cell: ({ seed }) => seed },
  { title: 'Policy', cell: ({ policy }) => policy },
  {
    title: 'Invariant',
    cell: ({ violations }) => <span className="mono seed-invariant">{violations[0]?.invariant}</span>,
  },
  { title: 'Step', align: 'end', cell: ({ violations }) => formatCount(violations[0]?.step ?? 0) },
  {
    title: 'What broke',
    width: '60%',
    cell: ({ violations }) => <SafeText text={violations[0]?.message ?? ''} />,
  },
];

/** A sweep keeps no recordings, so a seed is run again when it is first opened. One that broke opens where it broke. */
async function openSeed(sweep: Run, seeds: Seeds, seed: number): Promise<void> {
  const [ended, all] = await Promise.all([call('replay.seeds', { id: sweep.id }), call('replay.list', {})]);
  const result = ended.find((run) => run.seed === seed);
  const recorded = all.find(
    ({ command, startedAt, state }) =>
      command === result?.command &&
      startedAt >= sweep.startedAt &&
      ['running', 'passed', 'violated'].includes(state),
  );
  const { id } = recorded ?? (await call('replay.start', { spec: specOfSeed(sweep.spec, seeds, seed) }));
  const step = result?.violations[0]?.step ?? null;
  if (step === null) playOnOpen(id);
  updateRoute({ selection: String(seed) });
  navigate({ screen: 'replay', params: { run: id, sweep: sweep.id }, step });
}

function headlineOf({ state }: Run, seeds: Seeds, runs: SeedRun[]): string {
  const isWhole = runs.length === seedCount(seeds);
  if (isWhole) return sweepHeadline(runs);
  const share = `${formatCount(runs.length)} of ${plural(seedCount(seeds), 'seed')}`;
  const progress = state === 'running' ? `Ran ${share} so far.` : `It stopped after ${share}.`;
  return runs.length === 0 ? progress : `${progress} ${sweepHeadline(runs)}`;
}

export function SweepScreen({ run, seeds }: { run: Run; seeds: Seeds }): ReactNode {
  const isRunning = run.state === 'running';
  const query = useCall(
    'replay.seeds',
    { id: run.id },
    { keepPrevious: false, pollMs: isRunning ? POLL_MS : undefined },
  );
  useEffect(() => {
    if (!isRunning) refresh('replay.seeds');
  }, [isRunning]);
  // The first render's is kept, so that a seed that ends redraws one cell. A sweep's settings never change.
  const open = useRef(useOnce((seed: number) => openSeed(run, seeds, seed).catch(toastError))).current;
  return (
    <>
      <RunHeader run={run} />
      <Problem banner text={run.error?.message} />
      <Loaded query={query}>
        {(runs) => {
          const broken = runs.filter(({ violations }) => violations.length > 0);
          return (
            <ScrollArea label="Sweep">
              <div className="section">
                <h2>{headlineOf(run, seeds, runs)}</h2>
                <SeedCounts seeds={seeds} runs={runs} />
                <SeedGrid seeds={seeds} runs={runs} onOpen={open} />
                <p className="muted small">Choose a seed to open its replay.</p>
              </div>
              {broken.length > 0 && (
                <Section
                  title={
                    broken.length > MAX_VIOLATIONS_LISTED
                      ? `The first ${MAX_VIOLATIONS_LISTED} violations`
                      : 'Violations'
                  }
                >
                  <Table
                    label="Violations"
                    columns={COLUMNS}
                    rows={broken.slice(0, MAX_VIOLATIONS_LISTED)}
                    rowKey={({ seed }) => seed}
                    onSelect={({ seed }) => open(seed)}
                  />
                </Section>
              )}
            </ScrollArea>
          );
        }}
      </Loaded>
    </>
  );
}
