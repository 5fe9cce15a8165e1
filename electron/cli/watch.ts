import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { MemscopeError, messageOf } from '../../shared/model/errors';
import { type LiveCompaction, lossNotice } from '../../shared/model/live';
import type { JobDefinition } from '../host/context';
import importJob, { importLabel } from '../host/jobs/import.job';
import { runToEnd } from '../host/local-context';
import { Follower, type LiveUpdate } from '../importers/live/follower';
import { requireSession } from '../store/sessions';
import { formatCount } from './format';
import { printResult, printWarning, printWarnings } from './output';
import { type CommandContext, refuseEmptyPath, sessionsFor } from './run';
import { sessionTable } from './session-table';

/** Imports the paths, and then each change to them, until Ctrl-C. With `--json` every line is one object. */
export async function importAndWatch(
  command: Command,
  context: CommandContext,
  given: string[],
): Promise<void> {
  const { store, jobs } = context;
  refuseEmptyPath(given);
  const missing = given.find((path) => !existsSync(path));
  if (missing) throw new MemscopeError('bad-input', `${resolve(missing)} does not exist.`);
  const print = (json: object, report: string): void => printResult(command, json, () => report, 0);
  const since = Date.now();
  const wanted = given.map((path) => ({ path: resolve(path), since }));

  const importing = runToEnd(context, importJob, { paths: given, leavesDeleted: true }, importLabel(given));
  const imported = await importing.catch((error: unknown) => {
    // A log may be yet to come.
    if (!(error instanceof MemscopeError && error.kind === 'bad-input')) throw error;
    return { sessionIds: [], warnings: [], failures: [error] };
  });
  printWarnings(imported.warnings);
  for (const { message } of imported.failures) printWarning(message);
  const sessions = sessionsFor(command, context, { ids: imported.sessionIds });
  print(
    { sessions, warnings: imported.warnings },
    sessions.length > 0 ? await sessionTable(sessions) : 'No sessions yet.',
  );
  console.error('Watching for changes. Press Ctrl-C to stop.');

  const steps = new Map(sessions.map(({ id, steps }) => [id, steps]));
  const warned = new Set(imported.warnings.map((warning) => JSON.stringify(warning)));
  const announce = async ({ sessionId: id, step }: LiveCompaction): Promise<void> => {
    const report = await context.call('loss.report', { id, step, fresh: true });
    const losses = lossNotice(report.compactions.flatMap(({ facts }) => facts));
    print({ session: id, compaction: { step, losses } }, `${id}: compacted at step ${step}. ${losses}`);
  };
  const onUpdate = ({ sessionIds, compactions, warnings }: LiveUpdate): void => {
    const fresh = warnings.filter(
      (it) => !it.message.includes('still being written') && !warned.has(JSON.stringify(it)),
    );
    for (const warning of fresh) warned.add(JSON.stringify(warning));
    printWarnings(fresh);
    for (const id of sessionIds) {
      const now = requireSession(store, id).session.steps;
      const newSteps = now - (steps.get(id) ?? 0);
      steps.set(id, now);
      if (newSteps > 0)
        print({ session: id, steps: now, newSteps }, `${id}: ${formatCount(now)} steps (+${newSteps})`);
    }
    for (const compaction of compactions)
      announce(compaction).catch((error) => printWarning(messageOf(error)));
  };
  const onProblem = (_: string, message: string): void => printWarning(message);
  const watching: JobDefinition<null, void> = {
    kind: 'watch',
    run: (_, { signal }) => new Follower(store, { signal, wanted: () => wanted, onUpdate, onProblem }).run(),
  };
  const { error } = await jobs.settled(jobs.start(watching, null, { label: 'Watching', background: true }));
  if (error) throw new MemscopeError(error.kind, error.message);
}
