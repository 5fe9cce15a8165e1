import { type Command, InvalidArgumentError, Option } from 'commander';
import { expandHome } from '../support/paths';

/** Parses an option such as `--step 12`. Thousands may be written `100,000` or `100_000`. */
export function wholeNumber(given: string): number {
  const digits = given.trim();
  const value = Number(digits.replace(/[,_]/g, ''));
  if (!/^(\d+|\d{1,3}([,_]\d{3})+)$/.test(digits) || !Number.isSafeInteger(value)) {
    throw new InvalidArgumentError('Expected a whole number, 0 or more.');
  }
  return value;
}

export function budget(given: string): number {
  const tokens = wholeNumber(given);
  if (tokens < 1 || tokens > 1e9) throw new InvalidArgumentError('Expected 1 to 1,000,000,000 tokens.');
  return tokens;
}

export function sessionOption(): Option {
  return new Option('--session <id>', 'one of the sessions that "inspect" lists for the path');
}

/** A command that reads a log, and takes `--session` to choose among its sessions. */
export function withLogArgument(command: Command, help = 'a log, or a folder of them'): Command {
  return command.argument('<path>', help).addOption(sessionOption());
}

/** Parses an option that can be given several times. */
export function repeatable<Value>(
  parse: (given: string) => Value[],
): (given: string, earlier?: Value[]) => Value[] {
  return (given, earlier = []) => [...earlier, ...parse(given)];
}

const PATH_PLACEHOLDER = /^(path|file|folder|dir)$/;

/** Expands `~` in every argument and option whose help calls it a path, file, folder or dir. */
export function expandPaths(command: Command): void {
  const expanded = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(expanded) : typeof value === 'string' ? expandHome(value) : value;
  for (const [at, argument] of command.registeredArguments.entries()) {
    if (PATH_PLACEHOLDER.test(argument.name()))
      command.processedArgs[at] = expanded(command.processedArgs[at]);
  }
  for (const option of command.options) {
    const [name, placeholder = ''] = [option.attributeName(), /[<[](\w+)/.exec(option.flags)?.[1]];
    const value: unknown = command.getOptionValue(name);
    if (value && PATH_PLACEHOLDER.test(placeholder)) command.setOptionValue(name, expanded(value));
  }
  if (command.parent) expandPaths(command.parent);
}
