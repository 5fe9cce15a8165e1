import type { Command } from 'commander';
import { repeatable } from './arguments';

/** The flags that `replay` and `compare` share for what is asked of a subject. */
export function addSubjectSettings(command: Command): Command {
  return command
    .option('--subject-timeout <seconds>', 'how long one call may take (default: 10)')
    .option(
      '--rules <provider>',
      'whose API has to accept the messages: openai or anthropic (default: openai)',
    )
    .option(
      '--skip <invariants>',
      'invariants to turn off, such as within-budget,in-order',
      repeatable((given) => given.split(',').map((name) => name.trim())),
    );
}
