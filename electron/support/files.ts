import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';

/** Looks at another program's files, which may be missing or closed to us. Neither function throws. */

/** Sorted. Empty for a folder that cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

/** Empty for what is no plain file, or cannot be read. */
export function bytesOf(path: string, from: number, maxBytes: number): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return Buffer.alloc(0);
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(maxBytes, stats.size - from)));
    const descriptor = openSync(path, 'r');
    try {
      return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, from));
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return Buffer.alloc(0);
  }
}
