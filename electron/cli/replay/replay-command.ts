import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { ReplaySpec } from '../../../shared/model/replay';
import type { HostContext } from '../../host/context';
import { replayOnce } from '../../host/handlers/replay-report';
import { sweepOnce } from '../../host/handlers/sweep-report';
import { modelFor } from '../../replay/inputs';
import { Store, storeFolder } from '../../store/store';
import { printNotice, printResult } from '../output';
import { checkOutputFile, logsReadFor } from '../output-file';
import { withContext, withPath, withStore } from '../run';
import { type ReplayFlags, seedsOf, specOf } from './options';
import { replayReport } from './report';
import { shrunkFolder } from './subject-options';
import { subjectReport } from './subject-report';
import { sweepReport } from './sweep-report';

export async function replayCommand(command: Command, path: string | undefined): Promise<void> {
  const flags = command.opts<ReplayFlags>();
  const asked = specOf(flags, path);
  const seeds = seedsOf(flags, asked);
  const where = { path: path && resolve(path), store: storeFolder(command.optsWithGlobals().store) };

  function withLog<Result>(
    work: (context: HostContext, spec: ReplaySpec) => Promise<Result>,
  ): Promise<Result> {
    if (path !== undefined)
      return withPath(command, path, (opened) =>
        work(opened, { ...asked, source: { type: 'session', id: opened.id } }),
      );
    if (asked.source.type === 'session') return withStore(command, (context) => work(context, asked));
    return withContext(Store.temporary(), (context) => work(context, asked));
  }

  if (seeds) {
    if (asked.source.type === 'session' && !asked.chaos && asked.defect === null && !seeds.everyPolicy)
      printNotice('note: without --chaos, every seed gives a real log the same test.');
    const sweep = await withLog((context, spec) => sweepOnce(context, { spec, seeds, where }));
    printResult(command, sweep, () => sweepReport(sweep));
    if (sweep.runs.some(({ violations }) => violations.length > 0)) process.exitCode = 1;
    return;
  }

  const model =
    asked.summarizer === 'model'
      ? await withStore(command, ({ store, machine }) => modelFor(asked, store, machine))
      : null;
  const json = await withLog((context, spec) => {
    if (flags.out !== undefined)
      checkOutputFile(flags.out, logsReadFor(path ?? '', context.store), flags.force);
    return replayOnce(context, spec, model, where, {
      shrinkTo: flags.out === undefined ? shrunkFolder(path) : { file: resolve(flags.out) },
      recordIn: flags.record ? where.store : null,
    });
  });
  printResult(command, json, () => (json.subject ? subjectReport(json, json.subject) : replayReport(json)));
  if (json.violations.length > 0) process.exitCode = 1;
  else if (json.inconclusive && command.optsWithGlobals().json) printNotice(`note: ${json.inconclusive}`);
}
