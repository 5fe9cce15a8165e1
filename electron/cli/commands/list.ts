import type { Command } from 'commander';
import type { DayRange } from '../../../shared/model/day-range';
import { refuseBackwardRange, sinceOption, untilOption } from '../day-options';
import { printResult } from '../output';

export default function listCommand(program: Command): void {
  program
    .command('list')
    .description('list the sessions in the store')
    .addOption(sinceOption())
    .addOption(untilOption())
    .action(async (range: DayRange, command: Command) => {
      refuseBackwardRange(range);
      const isFiltered = range.since !== undefined || range.until !== undefined;
      const { sessionsFor, withStore } = await import('../run');
      const { sessionTable } = await import('../session-table');
      const sessions = await withStore(command, (context) => sessionsFor(command, context, range));
      const table =
        isFiltered && sessions.length === 0
          ? 'No session was active on those days.'
          : await sessionTable(sessions);
      printResult(command, { sessions }, () => table);
    });
}
