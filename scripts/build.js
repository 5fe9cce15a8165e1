import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { bundleForNode, root, workerEntries } from './bundle.js';

await bundleForNode({
  entries: { memscope: 'electron/cli/main.ts', ...workerEntries('electron') },
  outDir: 'dist',
});
chmodSync(join(root, 'dist/memscope.js'), 0o755);
