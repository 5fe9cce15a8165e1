import type { Command } from 'commander';
import { wholeNumber, withLogArgument } from '../arguments';
import { printNotice, printResult } from '../output';

export default function restoreNoteCommand(program: Command): void {
  withLogArgument(program.command('restore-note'))
    .description('write what to give back to the agent after a compaction')
    .option('--step <n>', 'for the latest summary at or before this step (default: the last)', wholeNumber)
    .action(async (path: string, { step }: { step?: number }, command: Command) => {
      const { withPath } = await import('../run');
      await withPath(command, path, async ({ call, id }) => {
        const note = await call('loss.note', { id, step });
        if (note.items.length === 0)
          printNotice(
            note.step === null
              ? 'There is no summary to add to.'
              : 'The summary lacks nothing that is worth giving back.',
          );
        printResult(command, note, () => note.text);
      });
    });
}
