import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { findChromium, QUIET_BROWSER_ARGS } from './browser.js';
import { bundleForNode, workerEntries } from './bundle.js';
import { root } from './paths.js';
import { ensureBuild } from './run.js';

// Inside the project, so that the SQLite driver resolves; outside dist, which is published.
const OUT_DIR = '.bench';

process.env.MEMSCOPE_BENCH_BROWSER = JSON.stringify({
  executablePath: findChromium(),
  args: QUIET_BROWSER_ARGS,
});
ensureBuild();
await bundleForNode({ entries: { bench: 'bench/main.ts', ...workerEntries('electron') }, outDir: OUT_DIR });
const args = [
  join(OUT_DIR, 'bench.js'),
  '--memscope',
  join(root, 'dist/memscope.js'),
  ...process.argv.slice(2),
];
process.exitCode = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' }).status ?? 1;
