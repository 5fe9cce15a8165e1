import { readFileSync, statSync } from 'node:fs';
import { MemscopeError, messageOf } from '../../shared/model/errors';
import { withThousands } from '../../shared/model/thousands';

const MIB = 1024 * 1024;

/** The text of a regular file, or an error that says why it is not text that we take. */
export function readTextFile(path: string, maxBytes: number): string {
  const refuse = (why: string): MemscopeError => new MemscopeError('bad-input', `${path}: ${why}`);
  let bytes: Buffer;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw refuse('not a file.');
    if (stats.size > maxBytes) {
      throw refuse(`${withThousands(stats.size)} bytes is over the limit of ${maxBytes / MIB} MiB.`);
    }
    bytes = readFileSync(path);
  } catch (error) {
    if (error instanceof MemscopeError) throw error;
    throw refuse((error as NodeJS.ErrnoException).code === 'ENOENT' ? 'no such file.' : messageOf(error));
  }
  // Windows PowerShell writes its logs as UTF-16.
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  const text = new TextDecoder(isUtf16 ? 'utf-16le' : 'utf-8').decode(bytes);
  if (looksBinary(text)) throw refuse('a binary file, not text.');
  return text;
}

/** A log may hold a few stray bytes; a binary file is full of them. */
function looksBinary(text: string): boolean {
  const sample = text.slice(0, 8192);
  return text.includes('\0') || sample.split('\uFFFD').length - 1 > sample.length / 10;
}
