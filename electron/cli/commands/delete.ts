import type { Command } from 'commander';
import { printResult } from '../output';

export default function deleteCommand(program: Command): void {
  program
    .command('delete')
    .description("delete a session and its subagents from the store (the agent's own files stay)")
    .argument('<id>', 'the session, as "list" shows it')
    .action(async (id: string, _options: unknown, command: Command) => {
      const [{ withStore }, { callLocal }] = await Promise.all([
        import('../run'),
        import('../../host/local'),
      ]);
      await withStore(command, (context) => callLocal(context, 'library.delete', { id }));
      printResult(command, { deleted: id }, () => `Deleted ${id}.`);
    });
}
