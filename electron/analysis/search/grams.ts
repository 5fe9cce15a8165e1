import { foldCase } from '../../../shared/model/text-match';
import { UNSPACED } from '../../support/text';

/**
 * What FTS5 is given in place of a text: each distinct run of three characters, and of one or two in Chinese
 * and Japanese, hashed to a short word. A text has all the grams of any part of it, so the index can rule a
 * chunk out and never miss one. FTS5's own trigram tokenizer finds nothing shorter than three characters.
 * A change here needs a migration that empties `search_chunks`.
 */

const HASH_BITS = 20;
const DIGITS = Buffer.from('0123456789abcdefghijklmnopqrstuv');
const GRAM_BYTES = HASH_BITS / 5 + 1;
const SPACE = 0x20;

const seen = new Uint8Array(2 ** HASH_BITS);

function hash(first: number, second: number, third: number): number {
  const mixed = Math.imul(
    Math.imul(Math.imul(first + 1, 0x9e3779b1) ^ second, 0x85ebca6b) ^ third,
    0xc2b2ae35,
  );
  return mixed >>> (32 - HASH_BITS);
}

/** The grams of all the texts, with a space between them. */
export function gramsOf(texts: string[]): string {
  const hashes: number[] = [];
  const add = (value: number): void => {
    if (seen[value] === 0) hashes.push(value);
    seen[value] = 1;
  };
  for (const text of texts) {
    const plain = foldCase(text).replace(/\s{2,}|[^\S ]/g, ' ');
    for (let at = 2; at < plain.length; at++)
      add(hash(plain.charCodeAt(at - 2), plain.charCodeAt(at - 1), plain.charCodeAt(at)));
    for (const { index } of plain.matchAll(UNSPACED)) {
      add(hash(plain.charCodeAt(index), 0, 0));
      if (index + 1 < plain.length) add(hash(plain.charCodeAt(index), plain.charCodeAt(index + 1), 0));
    }
  }
  const bytes = Buffer.alloc(hashes.length * GRAM_BYTES, SPACE);
  hashes.forEach((value, index) => {
    seen[value] = 0;
    for (let digit = 0; digit < GRAM_BYTES - 1; digit++)
      bytes[index * GRAM_BYTES + digit] = DIGITS[(value >> (5 * digit)) & 31] as number;
  });
  return bytes.toString('latin1');
}
