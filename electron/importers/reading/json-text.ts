import { isAscii } from 'node:buffer';

const LONG_BYTES = 256 * 1024;
const BLOCK_BYTES = 16 * 1024;
const MOST_WIDE_SHARE = 0.1;
const BACKSLASH = 0x5c;
const WIDE_CHARACTER = /[\u0080-\uffff]/g;

/**
 * Some bytes as text that `JSON.parse` reads as it would their UTF-8. One accent in a line of
 * images would double its size in memory and slow its decoding tenfold, so it is written as an escape.
 */
export function jsonText(bytes: Buffer, from: number, to: number): string {
  if (to - from < LONG_BYTES) return bytes.toString('utf8', from, to);
  const wide = wideStretches(bytes, from, to);
  const wideBytes = wide.reduce((sum, [start, end]) => sum + end - start, 0);
  if (wideBytes > (to - from) * MOST_WIDE_SHARE) return bytes.toString('utf8', from, to);
  const parts: string[] = [];
  let done = from;
  for (const [start, end] of wide) {
    const text = bytes.toString('utf8', start, end);
    // After a backslash the character may be an invalid escape, which one more backslash would hide.
    if (bytes[start - 1] === BACKSLASH || /\\[\u0080-\uffff]/.test(text))
      return bytes.toString('utf8', from, to);
    const escaped = text.replace(
      WIDE_CHARACTER,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
    parts.push(bytes.toString('latin1', done, start), Buffer.from(escaped, 'latin1').toString('latin1'));
    done = end;
  }
  parts.push(bytes.toString('latin1', done, to));
  return parts.join('');
}

/** Runs of blocks that are not all ASCII. No character is cut, since all its bytes lie in such blocks. */
function wideStretches(bytes: Buffer, from: number, to: number): [start: number, end: number][] {
  const stretches: [number, number][] = [];
  for (let start = from; start < to; start += BLOCK_BYTES) {
    const end = Math.min(to, start + BLOCK_BYTES);
    if (isAscii(bytes.subarray(start, end))) continue;
    const last = stretches.at(-1);
    if (last?.[1] === start) last[1] = end;
    else stretches.push([start, end]);
  }
  return stretches;
}
