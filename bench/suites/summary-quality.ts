import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { importPaths } from '../../electron/importers/import-paths';
import { SessionReader } from '../../electron/store/session-reader';
import { Store } from '../../electron/store/store';
import type { Bench, Suite } from '../suite';
import { evenTrials, keptBy, recordedTrials, type Trial, WRITERS } from '../summary-trials';

const SAMPLES = resolve('../shared/samples');
const LOGS = [
  'claude-code/auto-compact.jsonl',
  'claude-code/micro-compact.jsonl',
  'pi/two-compactions.jsonl',
  'codex/compact.jsonl',
  'codex/fork.jsonl',
];
const EVEN_PARTS = 6;
const EVEN_BUDGETS = [300, 1000, 4000];

type WriterName = keyof typeof WRITERS;

/** `sessions` holds each session's trials. Against the agents' own summaries, the aim is to beat every control. */
function reportTotals(bench: Bench, title: string, sessions: Trial[][], controls: WriterName[]): void {
  const needed = sessions.flat().reduce((sum, trial) => sum + trial.needed.length, 0);
  const kept = (name: WriterName): number =>
    sessions.flatMap((trials) => keptBy(WRITERS[name], trials)).flat().length;
  const counts = controls.map(kept);
  const target = controls.includes('recorded') ? { atLeast: Math.max(...counts) + 1 } : undefined;
  bench.figure(`${title}: offline`, kept('offline'), `of ${needed}`, target);
  for (const [at, name] of controls.entries())
    bench.figure(`${title}: ${name}`, counts[at] ?? 0, `of ${needed}`);
}

const suite: Suite = {
  title:
    'later-needed facts that a summary keeps, against controls of the same size (the samples also served for tuning)',
  async run(bench) {
    if (!existsSync(SAMPLES)) {
      console.log('  Skipped: the samples are not in ../shared/samples.');
      return;
    }
    const store = Store.open(join(bench.folder, 'store'));
    try {
      const readers: SessionReader[] = [];
      for (const log of LOGS) {
        const { sessionIds } = await importPaths(store, [join(SAMPLES, log)]);
        readers.push(new SessionReader(store, sessionIds[0] as string));
      }
      const recorded = readers.map(recordedTrials);
      for (const [at, trials] of recorded.entries()) {
        for (const [name, write] of Object.entries(WRITERS)) {
          for (const [cut, facts] of keptBy(write, trials).entries()) {
            const { step, budgetTokens, needed } = trials[cut] as Trial;
            bench.figure(
              `${LOGS[at]}, step ${step}, ${budgetTokens} tokens: ${name}`,
              facts.length,
              `of ${needed.length}`,
            );
          }
        }
      }
      reportTotals(bench, 'all recorded cuts', recorded, ['recorded', 'truncate', 'recent paths']);
      for (const budget of EVEN_BUDGETS) {
        const sessions = readers.map((reader) => evenTrials(reader, EVEN_PARTS, budget));
        reportTotals(bench, `${EVEN_PARTS - 1} even cuts a log, ${budget} tokens`, sessions, [
          'truncate',
          'recent paths',
        ]);
      }
    } finally {
      store.close();
    }
  },
};

export default suite;
