import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../../..', import.meta.url));
let isBuilt = false;

/** A file of the build, which is made first if the sources have changed. Threads and processes run these. */
export function builtFile(name: string): string {
  if (!isBuilt)
    execFileSync(process.execPath, [join(root, 'scripts/build.js'), '--if-stale'], { stdio: 'pipe' });
  isBuilt = true;
  return join(root, 'dist', name);
}
