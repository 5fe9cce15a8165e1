import type { Command } from 'commander';
import { wholeNumber, withLogArgument } from '../arguments';
import { printResult } from '../output';

export default function windowCommand(program: Command): void {
  withLogArgument(program.command('window'))
    .description('print the window as the model had it after a step')
    .option('--step <n>', 'from 0 (default: the last)', wholeNumber)
    .option('--full', 'print whole texts, not only their starts (--json always does)')
    .action(async (path: string, options: { step?: number; full?: boolean }, command: Command) => {
      const { withPath } = await import('../run');
      const { windowText } = await import('../window-report');
      await withPath(command, path, async ({ call, id }) => {
        const window = await call('session.window', { id, step: options.step, texts: true });
        printResult(command, window, () => windowText(window, options.full ?? false));
      });
    });
}
