import { fileURLToPath } from 'node:url';

/** The built file of `<name>.worker.ts`. In a desktop package, workers lie beside the archive. */
export function workerPath(name: string): string {
  const here = import.meta.url;
  return fileURLToPath(new URL(`${name}.worker.js`, here)).replace(/app\.asar(?=[\\/])/, 'app.asar.unpacked');
}
