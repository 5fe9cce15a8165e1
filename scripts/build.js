import { chmodSync, copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureDependencies } from './dependencies.js';
import { buildOnce } from './freshness.js';
import { root } from './paths.js';

async function buildAll() {
  // A test runner sets this to "test", which would bundle React's development build.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  const { bundleForNode, workerEntries } = await import('./bundle.js');
  const entries = { memscope: 'electron/cli/main.ts', desktop: 'electron/shell/main.ts' };
  await bundleForNode({ entries, outDir: 'dist' });
  // Every thread loads its code anew. Bundled with the others, a worker would be over a hundred files.
  for (const [name, source] of Object.entries(workerEntries('electron')))
    await bundleForNode({ entries: { [name]: source }, outDir: 'dist', emptyOutDir: false });
  // A sandboxed preload has to be one CommonJS file.
  const preload = { preload: 'electron/shell/preload.ts' };
  await bundleForNode({ entries: preload, outDir: 'dist', format: 'cjs', emptyOutDir: false });
  // An agent waits for these, and a single CommonJS file starts fastest.
  for (const [name, source] of [
    ['memscope-hook', 'main'],
    ['memscope-hook-work', 'work'],
  ]) {
    const hook = { [name]: `electron/agents/hook/${source}.ts` };
    await bundleForNode({ entries: hook, outDir: 'dist', format: 'cjs', emptyOutDir: false, minify: true });
  }
  await (await import('./client.js')).buildClient();
  await build({ configFile: join(root, 'vite.config.ts'), root: join(root, 'renderer'), logLevel: 'warn' });

  chmodSync(join(root, 'dist/memscope.js'), 0o755);
  copyFileSync(join(root, 'packaging/icon.png'), join(root, 'dist/icon.png'));
  // In a desktop package the workers lie outside the archive, and so away from our own package.json.
  writeFileSync(join(root, 'dist/package.json'), '{ "type": "module" }\n');
}

ensureDependencies();
await buildOnce(buildAll, { ifStale: process.argv.includes('--if-stale') });
