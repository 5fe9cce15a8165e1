import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { findChromium, QUIET_BROWSER_ARGS } from './browser.js';
import { bundleForNode, root, workerEntries } from './bundle.js';

// Inside the project, so that the SQLite driver resolves; outside dist, which is published.
const OUT_DIR = '.bench';

function node(args) {
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

process.env.MEMSCOPE_BENCH_BROWSER = JSON.stringify({
  executablePath: findChromium(),
  args: QUIET_BROWSER_ARGS,
});
node(['scripts/build.js', '--if-stale']);
await bundleForNode({ entries: { bench: 'bench/main.ts', ...workerEntries('electron') }, outDir: OUT_DIR });
node([join(OUT_DIR, 'bench.js'), '--memscope', join(root, 'dist/memscope.js'), ...process.argv.slice(2)]);
