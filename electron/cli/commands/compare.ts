import type { Command } from 'commander';
import { repeatable, wholeNumber, withLogArgument } from '../arguments';
import { addSubjectSettings } from '../subject-flags';

const collect = repeatable((given) => [given]);

export default function addCompare(program: Command): void {
  const compare = withLogArgument(
    program.command('compare'),
    'a log, or a folder of them for one table over all',
  )
    .description('run a log through several compaction policies, beside what really happened')
    .option(
      '--budget <tokens>',
      'the context budget; repeat it to compare several (default: one at which the session has to be compacted)',
      repeatable((given) => [wholeNumber(given)]),
    )
    .option(
      '--policy <names>',
      'some of summary, mask, hybrid, truncate and tree, such as summary,mask (default: all)',
      repeatable((given) => given.split(',')),
    )
    .optionsGroup('Your own compactors, each with a row of its own:')
    .option(
      '--subject <file>',
      'a module whose default export compacts an array of messages; repeatable',
      collect,
    )
    .option(
      '--subject-command <command>',
      'a program that answers each JSON line with another; repeatable',
      collect,
    );
  addSubjectSettings(compare).action(async (path: string, _, command: Command) => {
    const { compareCommand } = await import('../compare-command');
    await compareCommand(command, path);
  });
}
