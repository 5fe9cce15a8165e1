import type { Command } from 'commander';
import { MemscopeError } from '../../../shared/model/errors';
import { printResult } from '../output';

export default function importCommand(program: Command): void {
  program
    .command('import')
    .description('copy logs into the store; of a log that is there already, only what is new')
    .argument('<path...>', 'logs, or folders of them')
    .option('--watch', 'go on importing what is new, until Ctrl-C')
    .action(async (paths: string[], options: { watch?: boolean }, command: Command) => {
      const { importInto, sessionsFor, withStore } = await import('../run');
      const { sessionTable } = await import('../session-table');
      await withStore(command, async (context) => {
        if (options.watch) return (await import('../watch')).importAndWatch(command, context, paths);
        const { sessionIds, warnings, failures, newBytes } = await importInto(context, paths);
        const sessions = sessionsFor(command, context, { ids: sessionIds });
        const table = await sessionTable(sessions);
        printResult(command, { sessions, warnings, failures, newBytes }, () => table);
        if (failures.length > 0)
          throw new MemscopeError('bad-input', failures.map(({ message }) => message).join('\n'));
      });
    });
}
