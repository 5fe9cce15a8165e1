import { MemscopeError } from '../../../shared/model/errors';
import type { Importer } from '../importer';
import { type Batch, LF } from '../reading/batch';
import { readDocument } from '../reading/json-document';
import { parseLines } from '../reading/json-lines';
import { MAX_LINE_BYTES } from '../reading/limits';
import type { LogText } from '../reading/log-file';
import { IMPORTERS } from '../registry';

const FIRST_LOOK_BYTES = 64 * 1024;
/** A log can open with a long run of bookkeeping. */
const ENOUGH_RECORDS = 500;
const ENOUGH_BAD_LINES = 50;
/** A code fence, a comment, or what an export command printed before its document. */
const PREAMBLE = /^[^\n{[]{1,200}\n\s*[{[]/;
const EXPECTED =
  "expected an agent's session log (such as Claude Code, Codex or pi) or OpenAI or Anthropic messages, as JSON or JSON Lines";

export interface Detection {
  importer: Importer;
  head: unknown[];
  /** The whole file, where it is a document and not lines. */
  document: Batch | null;
  /** The first lines, so that they need not be parsed again. */
  parsed?: Batch;
}

/** The file is something other than a log, as opposed to a log that is damaged. */
export class NotALog extends MemscopeError {
  constructor(path: string, what: string) {
    super('bad-input', `${path} ${what}: ${EXPECTED}.`);
  }
}

export async function detect(log: LogText): Promise<Detection> {
  for (let length = FIRST_LOOK_BYTES; ; length *= 8) {
    const start = await log.read(0, Math.min(length, MAX_LINE_BYTES + 1));
    const whole = start.length < length;
    const parsed = parseLines(whole ? start : start.subarray(0, start.lastIndexOf(LF) + 1), 0, 1);
    const { records, warnings } = parsed;
    const head = records.slice(0, ENOUGH_RECORDS).map(({ value }) => value);
    const firstText = start.toString('latin1', 0, FIRST_LOOK_BYTES);
    const opening = firstText.trimStart().charAt(0);
    const opensAsJson = opening === '{' || opening === '[';
    const isLines =
      records.length >= warnings.length && !(whole && head.length === 1 && Array.isArray(head[0]));
    const importer = recognise(head);
    const asLines = importer && { importer, head, document: null };
    const seenEnough =
      whole ||
      records.length >= ENOUGH_RECORDS ||
      warnings.length >= ENOUGH_BAD_LINES ||
      length > MAX_LINE_BYTES;

    if (asLines && isLines && (seenEnough || head.length > 1)) return { ...asLines, parsed };
    if (records.length === 0 && !opensAsJson && start.includes(0))
      throw new NotALog(log.path, 'is a binary file');
    if (records.length === 0 && start[1] === 0)
      throw new NotALog(log.path, 'is not UTF-8, and has no byte-order mark');
    if (!seenEnough) continue;
    if (opening === '' && whole) throw new NotALog(log.path, 'is empty');
    if (opensAsJson && (!isLines || records.length === 0)) return detectDocument(log, asLines);
    if (asLines && (isLines || !PREAMBLE.test(firstText))) return asLines;
    if (PREAMBLE.test(firstText)) {
      const found = await detectDocument(log, asLines, true).catch((error) =>
        error instanceof MemscopeError ? null : Promise.reject(error),
      );
      if (found) return found;
    }
    throw new NotALog(log.path, records.length > 0 ? 'is JSON of an unknown kind' : 'is not JSON');
  }
}

/** `asLines` is how the file reads if it turns out to be JSON Lines with many broken ones. */
async function detectDocument(
  log: LogText,
  asLines: Detection | undefined,
  hasPreamble = false,
): Promise<Detection> {
  let document: Batch;
  try {
    document = await readDocument(log, hasPreamble);
  } catch (error) {
    if (asLines) return asLines;
    throw error;
  }
  if (asLines && asLines.head.length >= document.records.length && document.warnings.length > 0)
    return asLines;
  const head = document.records.slice(0, ENOUGH_RECORDS).map(({ value }) => value);
  const importer = recognise(head);
  if (!importer) throw new NotALog(log.path, 'is JSON of an unknown kind');
  return { importer, head, document };
}

function recognise(head: unknown[]): Importer | undefined {
  return head.length === 0 ? undefined : IMPORTERS.find((importer) => importer.detect(head));
}
