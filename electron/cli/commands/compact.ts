import { type Command, Option } from 'commander';
import { STRATEGY_NAMES } from '../../../shared/model/compaction-settings';
import { WINDOW_EXPORT_FORMATS } from '../../../shared/model/window-export';
import { budget, repeatable, wholeNumber, withLogArgument } from '../arguments';

export default function compactCommand(program: Command): void {
  withLogArgument(program.command('compact'))
    .description("compact a copy of a log's window, without review; the log is not changed")
    .option('--budget <tokens>', 'the context budget (default: the recorded one, or 200,000)', budget)
    .option('--out <file>', 'save the new window; in a folder, under its usual name')
    .option('--force', 'replace that file if it exists')
    .addOption(new Option('--format <name>', 'of that file').choices(WINDOW_EXPORT_FORMATS).default('openai'))
    .option('--step <n>', 'the window after this step (default: the last)', wholeNumber)
    .addOption(new Option('--strategy <name>').choices(STRATEGY_NAMES).default('summary'))
    .addOption(
      new Option('--summarizer <name>', '"model" sends the text to the endpoint in your settings')
        .choices(['offline', 'model'])
        .default('offline'),
    )
    .option('--focus <text>', 'what the summary should keep above all')
    .option('--summary <text>', 'your own summary; no summarizer is called')
    .option(
      '--pin <fact>',
      'keep this word for word (repeatable)',
      repeatable((fact) => [fact]),
    )
    .action(async (path, options, command) =>
      (await import('../compact-command')).runCompact(command, path, options),
    );
}
