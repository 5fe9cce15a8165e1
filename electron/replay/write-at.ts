import { closeSync, constants, openSync, writeSync } from 'node:fs';

/** Writes over part of a file, or past its end, and leaves the rest. The file is made if need be. */
export function writeAt(path: string, offset: number, cells: NodeJS.TypedArray): void {
  const file = openSync(path, constants.O_WRONLY | constants.O_CREAT, 0o600);
  try {
    writeSync(file, cells, 0, cells.byteLength, offset);
  } finally {
    closeSync(file);
  }
}
