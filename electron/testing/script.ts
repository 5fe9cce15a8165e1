import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleForNode, root, workerEntries } from '../../scripts/bundle.js';

/** Bundles a source file, with the workers that it may start, so that a test can run it as a process. */
export async function buildScript(source: string, outDir: string) {
  const entries = {
    script: source,
    ...workerEntries('electron/store'),
    ...workerEntries('electron/importers'),
  };
  await bundleForNode({ entries, outDir, emptyOutDir: false });
  symlinkSync(join(root, 'node_modules'), join(outDir, 'node_modules'), 'junction');
  writeFileSync(join(outDir, 'package.json'), '{ "type": "module" }');
  return join(outDir, 'script.js');
}
