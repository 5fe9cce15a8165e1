import type { Command } from 'commander';
import { withLogArgument } from '../arguments';
import { printResult } from '../output';

export default function inspectCommand(program: Command): void {
  withLogArgument(program.command('inspect'))
    .description("count a log's messages and list its compactions")
    .action(async (path: string, options: { session?: string }, command: Command) => {
      const { withImported } = await import('../run');
      const { oneSession } = await import('../../importers/choose-session');
      const { inspectReport } = await import('../../host/handlers/inspect');
      const { sessionText } = await import('../session-report');
      await withImported(command, path, (opened) => {
        const { store, imported, choice } = opened;
        const ids = options.session ? [oneSession(store, choice)] : imported.sessionIds;
        const { sessions } = inspectReport({ ids, texts: true }, opened);
        printResult(command, { sessions, warnings: imported.warnings }, () =>
          sessions.map(sessionText).join('\n\n'),
        );
      });
    });
}
