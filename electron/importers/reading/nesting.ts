import { closingQuote } from '../../store/source-bytes';
import { MAX_NESTING } from '../../support/json';

const QUOTE = 0x22;
/** With this bit set, `[` reads as `{` and `]` as `}`. */
const CURLY = 0x20;
const OPEN = 0x7b;
const CLOSE = 0x7d;
/** Up to this size a parse is safe, and walking its result is cheaper than scanning the bytes. */
export const SAFE_TO_PARSE_BYTES = 1024 * 1024;
export const TOO_DEEP = `nested more than ${MAX_NESTING} levels deep`;

/** For before a parse, which a long run of `[` would take all memory for. */
export function isTooDeep(bytes: Buffer, from = 0, to: number = bytes.length): boolean {
  let depth = 0;
  for (let at = from; at < to; at++) {
    const byte = bytes[at] as number;
    if (byte === QUOTE) {
      at = closingQuote(bytes, at);
      if (at === -1) break;
    } else if ((byte | CURLY) === CLOSE) depth--;
    else if ((byte | CURLY) === OPEN && ++depth > MAX_NESTING) return true;
  }
  return false;
}
