import { InvalidArgumentError, Option } from 'commander';

/** Parses an option such as `--step 12`. Thousands may be written `100,000` or `100_000`. */
export function wholeNumber(given: string): number {
  const digits = given.trim();
  const value = Number(digits.replace(/[,_]/g, ''));
  if (!/^(\d+|\d{1,3}([,_]\d{3})+)$/.test(digits) || !Number.isSafeInteger(value)) {
    throw new InvalidArgumentError('Expected a whole number, 0 or more.');
  }
  return value;
}

export function sessionOption(): Option {
  return new Option('--session <id>', "which of the path's sessions (default: the file's own)");
}
