import { fileURLToPath } from 'node:url';

/** A file or folder of the build, all of whose scripts lie side by side. */
export function builtPath(name: string): string {
  // Through a variable, or the bundler would take the name for an asset to include.
  const here = import.meta.url;
  return fileURLToPath(new URL(name, here));
}

/** The built file of `<name>.worker.ts`. In a desktop package, workers lie beside the archive. */
export function workerPath(name: string): string {
  return builtPath(`${name}.worker.js`).replace(/app\.asar(?=[\\/])/, 'app.asar.unpacked');
}
