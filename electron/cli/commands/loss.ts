import { type Command, Option } from 'commander';
import type { ReportedLoss } from '../../../shared/model/loss-report';
import { wholeNumber, withLogArgument } from '../arguments';
import { lossText } from '../loss-report';
import { printNotice, printResult } from '../output';

interface LossOptions {
  all?: boolean;
  step?: number;
  digest?: boolean;
  secondOpinion?: boolean;
}

export default function lossCommand(program: Command): void {
  withLogArgument(program.command('loss'))
    .description('say whether each compaction hurt, and what it lost')
    .option('--all', 'list every fact that left the window (--json always does)')
    .option('--step <n>', 'only the latest compaction at or before this step', wholeNumber)
    .addOption(
      new Option('--digest', 'print one compaction as a model would read it').conflicts('secondOpinion'),
    )
    .option('--second-opinion', 'also ask the model in Settings about one compaction (default: the last)')
    .action(async (path: string, options: LossOptions, command: Command) => {
      const { all = false, step, digest, secondOpinion } = options;
      const { copyModelSettings, forEachSession, withPath } = await import('../run');
      const print = (compactions: ReportedLoss[], sessions: number): void =>
        printResult(command, { compactions }, () => lossText(compactions, sessions, all));
      if (step === undefined && !digest && !secondOpinion) {
        const reports = await forEachSession(command, path, ({ call, id }) =>
          call('loss.report', { id, fresh: true }),
        );
        return print(
          reports.flatMap((report) => report.compactions),
          reports.length,
        );
      }
      await withPath(command, path, async (context) => {
        const { call, id } = context;
        const at = { id, step: await call('loss.compactionBefore', { id, step }) };
        if (digest) {
          const result = await call('loss.digest', at);
          return printResult(command, result, () => result.digest);
        }
        const { compactions } = await call('loss.report', { ...at, fresh: true });
        if (secondOpinion) {
          copyModelSettings(command, context.store);
          const { resultOf } = await import('../../host/local-context');
          const { harms, dropped } = await resultOf(context, await call('loss.opinion', at));
          compactions[0]?.harms.push(...harms);
          printNotice(
            `Harms that the model reported: ${harms.length}. Claims dropped for a quote that is not in the log: ${dropped}.`,
          );
        }
        print(compactions, 1);
      });
    });
}
