// Writes this version's store fixture, which every later version must be able to open.
// An argument names another folder to write it to.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buildScript } from './bundle.js';
import { root } from './paths.js';

const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const target = resolve(process.argv[2] ?? join(root, 'electron/store/released/fixtures', version));
const folder = mkdtempSync(join(tmpdir(), 'memscope-keep-'));
try {
  const script = await buildScript('electron/store/released/testing/write.ts', folder);
  execFileSync(process.execPath, [script, folder, target], { stdio: 'inherit' });
  console.log(`Wrote ${target}`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
