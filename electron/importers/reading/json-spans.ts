import type { SourceRecord } from '../../store/drafts';
import { closingQuote, type SourceBytes } from '../../store/source-bytes';
import { countLines } from './batch';

/** Finds where values lie in the bytes of JSON that is known to parse; `JSON.parse` does not tell. */

const [QUOTE, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [...'",[]{}'].map((c) =>
  c.charCodeAt(0),
);
const SPACE = 0x20;

export function skipSpace(bytes: Buffer, from: number): number {
  let at = from;
  while (at < bytes.length && (bytes[at] as number) <= SPACE) at++;
  return at;
}

/** The end of the value that starts at `from`; the end of the bytes if it never closes. */
export function valueEnd(bytes: Buffer, from: number): number {
  let depth = 0;
  for (let at = from; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      at = closingQuote(bytes, at);
      if (at === -1) break;
      if (depth === 0) return at + 1;
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) depth++;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
      if (depth <= 1) return at + depth;
      depth--;
    } else if (depth === 0 && byte === COMMA) return at;
  }
  return bytes.length;
}

/** The members of an array or object, each as a record of its own. A repeated key means its last value. */
export function members(
  { start, bytes }: SourceBytes,
  record: SourceRecord,
): Map<string | number, SourceRecord> {
  const found = new Map<string | number, SourceRecord>();
  if (typeof record.value !== 'object' || record.value === null) return found;
  const values = record.value as Record<string | number, unknown>;
  const isArray = Array.isArray(record.value);
  let counted = record.offset - start;
  let line = record.line;
  let at = skipSpace(bytes, skipSpace(bytes, counted) + 1);
  while (at < bytes.length && bytes[at] !== CLOSE_ARRAY && bytes[at] !== CLOSE_OBJECT) {
    let key: string | number = found.size;
    if (!isArray) {
      const keyEnd = valueEnd(bytes, at);
      key = JSON.parse(bytes.toString('utf8', at, keyEnd)) as string;
      at = skipSpace(bytes, skipSpace(bytes, keyEnd) + 1);
    }
    const end = valueEnd(bytes, at);
    line += countLines(bytes, counted, at);
    counted = at;
    found.set(key, { value: values[key], line, offset: start + at, length: end - at });
    at = skipSpace(bytes, end);
    if (bytes[at] === COMMA) at = skipSpace(bytes, at + 1);
  }
  return found;
}
