import { type Command, Option } from 'commander';
import { NOTE_TARGETS } from '../../../shared/model/memory';
import { MEMORY_EXPORT_FORMATS } from '../../../shared/model/procedures';
import { sessionOption, wholeNumber } from '../arguments';

const actions = (): Promise<typeof import('../memory/actions')> => import('../memory/actions');

export default function memoryCommand(program: Command): void {
  const memory = program.command('memory').description('learn, search and export long-term memory');
  memory
    .command('learn')
    .description('write reusable procedures from a session or a text file')
    .argument('[path]', "an agent's log, or any text file, of up to 20 MiB")
    .option('--session <id>', "a session in the store, or one of the path's")
    .option('--request-id <id>', 'names the job: repeat it to resume, or to get the same result')
    .option('--name <name>', "the name of the trajectory's copy (default: the file's)")
    .action(async (path, options, command) => (await actions()).learn(command, { path, ...options }));
  memory
    .command('search')
    .description('find procedures, best first')
    .argument('<text...>', 'any of these words makes a match')
    .option('--limit <n>', 'the most to list', wholeNumber, 10)
    .action(async (words, { limit }, command) => (await actions()).search(command, words.join(' '), limit));
  memory
    .command('list')
    .description('list the notes, the procedures and the learning jobs')
    .action(async (_options, command) => (await actions()).list(command));
  memory
    .command('show')
    .description('print one procedure')
    .argument('<filename>', 'such as fix-npm-test.json')
    .action(async (filename, _options, command) => (await actions()).show(command, filename));
  memory
    .command('flush')
    .description("save what should last from a session's window to the notes")
    .argument('[path]', "an agent's log, which is imported")
    .addOption(sessionOption())
    .option('--step <n>', 'the window after this step (default: the last)', wholeNumber)
    .action(async (path, options, command) => (await actions()).flush(command, { path, ...options }));
  memory
    .command('import')
    .description('add the entries of a MEMORY.md or USER.md to the notes')
    .argument('<file>')
    .addOption(new Option('--target <list>', "the list (default: by the file's name)").choices(NOTE_TARGETS))
    .action(async (file, { target }, command) => (await actions()).importFile(command, file, target));
  memory
    .command('export')
    .description('write the notes and procedures to a folder')
    .argument('<folder>')
    .addOption(
      new Option('--format <formats...>', 'what to write')
        .choices(MEMORY_EXPORT_FORMATS)
        .default(['notes', 'json']),
    )
    .option('--force', 'replace files that exist and differ', false)
    .action(async (folder, { format, force }, command) =>
      (await actions()).exportTo(command, { folder, formats: format, overwrite: force }),
    );
}
