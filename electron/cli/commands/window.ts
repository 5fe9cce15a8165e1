import type { Command } from 'commander';
import { sessionOption, wholeNumber } from '../arguments';
import { printResult } from '../output';

export default function windowCommand(program: Command): void {
  program
    .command('window')
    .description('print the window as the model had it after a step')
    .argument('<path>', 'a log, or a folder of them')
    .option('--step <n>', 'from 0 (default: the last)', wholeNumber)
    .option('--full', 'print whole texts, not only their starts (--json always does)')
    .addOption(sessionOption())
    .action(async (path: string, options: { step?: number; full?: boolean }, command: Command) => {
      const [{ withPath }, { windowJson, windowReport }] = await Promise.all([
        import('../run'),
        import('../window-report'),
      ]);
      await withPath(command, path, ({ reader }) => {
        const window = windowJson(reader, options.step ?? Math.max(0, reader.session.steps - 1));
        printResult(command, window, () => windowReport(window, options.full ?? false));
      });
    });
}
