import type { Command } from 'commander';
import { sessionOption } from '../arguments';
import { printResult } from '../output';

export default function lossCommand(program: Command): void {
  program
    .command('loss')
    .description('list what each compaction lost, most harmful first')
    .argument('<path>', 'a log, or a folder of them')
    .option('--all', 'list every fact, not only the worst (--json always does)')
    .addOption(sessionOption())
    .action(async (path: string, options: { all?: boolean }, command: Command) => {
      const [{ withPath }, { lossJson, lossReport }] = await Promise.all([
        import('../run'),
        import('../loss-report'),
      ]);
      await withPath(command, path, ({ reader }) => {
        const loss = lossJson(reader);
        printResult(command, loss, () => lossReport(loss, options.all ?? false));
      });
    });
}
