import { stripVTControlCharacters } from 'node:util';
import type { Block } from '../../../shared/model/content';
import { asObject, asString, parseJson } from '../../support/json';
import { oneLine } from '../../support/text';
import { baseName } from './paths';

const EDGE_CHARS = 400;
const SEARCHED_CHARS = 6000;
const EXIT_CODE =
  /^(?:(?:Process|Command) exited with (?:code|status)|Exit [Cc]ode:?) (-?\d{1,4})\b|[{,]\s?"(?:exit_?[cC]ode|returncode)": ?(-?\d{1,4})|(?:<returncode>|^\[(?:The command completed|Command finished) with exit code )(-?\d{1,4})[<.\]]/m;
const OPENS_WITH_ERROR =
  /^\s{0,8}(?:<tool_use_error>|(?:error|fatal)(?::| executing)|Traceback \(most recent|\{"error": ?")/i;
const ERROR_LINE =
  /\w{0,40}(?:Error|Exception)\b[:[]|\b(?:error|fatal|panic|ERR!)[:[ ]|\bFAIL(?:ED)?\b|\bE[A-Z]{4,12}:|not found|No such file|denied|refused|timed out|Cannot find/;
const FRAMING_LINE =
  /^(?:Command:|Chunk ID|Wall time|Original token count|Output:|Exit [Cc]ode|(?:Process|Command) exited|Traceback|\(no output\)|> |Command aborted|Shell cwd was reset)/;
/** A line of a diff that the command printed, whatever it says. */
const DIFF_LINE = /^[+-](?![-+])/;

/** Many agents flag no failure, and only print an exit code before or after the output. */
export function hasFailed({ text, isError }: Pick<Block, 'text' | 'isError'>): boolean {
  if (isError) return true;
  const head = text.slice(0, EDGE_CHARS);
  const exit = EXIT_CODE.exec(head) ?? EXIT_CODE.exec(text.slice(-EDGE_CHARS));
  return exit ? Number(exit[1] ?? exit[2] ?? exit[3]) !== 0 : OPENS_WITH_ERROR.test(head);
}

export const NO_SUCH_FILE = /does not exist|no such file|ENOENT|file not found/i;

/** A read's answer says that its only file is not there. Many agents do not flag that. */
export function lacksFile(answer: string, [path, ...others]: readonly string[]): boolean {
  if (path === undefined || others.length > 0) return false;
  return answer.split('\n').some((line) => NO_SUCH_FILE.test(line) && line.includes(baseName(path)));
}

/** False for a line that is only the first of a failed command's output. */
export function namesError(line: string): boolean {
  return line.length < 500 && ERROR_LINE.test(line) && !DIFF_LINE.test(line);
}

/** A line that an agent puts around a command's output. */
export function isFraming(line: string): boolean {
  return FRAMING_LINE.test(line);
}

/** The lines at both ends of a result, without colours and framing. */
export function outputLines(result: string): string[] {
  const wrapped = result.startsWith('{') ? asObject(parseJson(result)) : {};
  const output =
    'statusCode' in wrapped ? result : (asString(wrapped.error) ?? asString(wrapped.output) ?? result);
  const ends =
    output.length > 2 * SEARCHED_CHARS
      ? `${output.slice(0, SEARCHED_CHARS)}\n${output.slice(-SEARCHED_CHARS)}`
      : output;
  return stripVTControlCharacters(ends)
    .replace(/<\/?tool_use_error>/g, '')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line.length > 3 && !isFraming(line));
}

/** The line of a failed result that says best what went wrong; null if it printed nothing. */
export function errorLine(result: string): string | null {
  const lines = outputLines(result);
  const line = lines.find(namesError) ?? lines[0];
  return line === undefined ? null : oneLine(line, 240);
}
