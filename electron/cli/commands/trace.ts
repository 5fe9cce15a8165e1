import type { Command } from 'commander';
import { withLogArgument } from '../arguments';
import { printResult } from '../output';

export default function traceCommand(program: Command): void {
  withLogArgument(program.command('trace'))
    .description('show when a phrase was in the window, only in a summary, or gone')
    .argument('<text>', "a phrase, or a file's path (put -- before one that starts with a dash)")
    .action(async (path: string, text: string, _options: object, command: Command) => {
      const { withPath } = await import('../run');
      const { traceReport } = await import('../trace-report');
      await withPath(command, path, async ({ call, id }) => {
        const trace = await call('trace.phrase', { id, text });
        printResult(command, trace, () => traceReport(trace));
      });
    });
}
