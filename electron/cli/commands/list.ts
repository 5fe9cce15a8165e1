import type { Command } from 'commander';
import { printResult } from '../output';
import { sessionTable } from '../session-report';

export default function listCommand(program: Command): void {
  program
    .command('list')
    .description('list the sessions in the store')
    .action(async (_options: unknown, command: Command) => {
      const [{ withStore }, { sessionsJson }, { listSessions }] = await Promise.all([
        import('../run'),
        import('../session-json'),
        import('../../store/sessions'),
      ]);
      await withStore(command, ({ store }) => {
        const sessions = store.read(() =>
          sessionsJson(
            store,
            listSessions(store).map(({ id }) => id),
          ),
        );
        printResult(command, { sessions }, () => sessionTable(sessions));
      });
    });
}
