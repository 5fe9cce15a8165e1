import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { bundleForNode } from './bundle.js';
import { root } from './paths.js';

/** The files that the client's public types are spread over. */
const TYPED = ['electron/client/client', 'electron/client/connection', 'shared/api/agent'];

/** Builds `memscope/client` as one file that needs nothing but Node, with its types. */
export async function buildClient() {
  await bundleForNode({
    entries: { client: 'electron/client/client.ts' },
    outDir: 'dist',
    emptyOutDir: false,
    // People step into this one while they debug their own agent.
    minify: false,
  });
  const scratch = mkdtempSync(join(tmpdir(), 'memscope-types-'));
  try {
    const tsc = join(root, 'node_modules/typescript/bin/tsc');
    execFileSync(process.execPath, [tsc, '-p', 'electron/client/tsconfig.types.json', '--outDir', scratch], {
      cwd: root,
      stdio: 'inherit',
    });
    for (const name of TYPED) {
      const file = join(root, 'dist/types', `${name}.d.ts`);
      const types = readFileSync(join(scratch, `${name}.d.ts`), 'utf8');
      mkdirSync(dirname(file), { recursive: true });
      // Node's own resolution, which most users compile with, needs extensions.
      writeFileSync(file, types.replace(/from '(\.[^']+)'/g, "from '$1.js'"));
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
