import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { root } from './paths.js';

const SOURCE_FOLDERS = ['shared', 'electron', 'renderer', 'scripts', 'packaging'];
const SOURCE_FILES = ['package.json', 'package-lock.json', 'vite.config.ts'];
const NOT_BUILT = /\.test\.|\.tsbuildinfo$|[\\/](testing|fixtures)[\\/]/;
const STAMP = join(root, 'dist/.sources');
const LOCK = join(root, '.build-lock');
const ABANDONED_LOCK_MS = 120_000;

function fingerprint() {
  const inFolders = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file)),
  );
  const hash = createHash('sha256');
  for (const file of [...SOURCE_FILES, ...inFolders].filter((path) => !NOT_BUILT.test(path)).sort()) {
    const stats = statSync(join(root, file), { throwIfNoEntry: false });
    if (stats?.isFile()) hash.update(`${file} ${stats.size} ${stats.mtimeMs}\n`);
  }
  return hash.digest('hex');
}

/** Test files ask for a build side by side: one builds, and the others find it done. */
async function takeLock() {
  for (;;) {
    try {
      return mkdirSync(LOCK);
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
    const takenAt = statSync(LOCK, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - takenAt > ABANDONED_LOCK_MS) releaseLock();
    await setTimeout(200);
  }
}

function releaseLock() {
  rmSync(LOCK, { recursive: true, force: true });
}

/** Runs `build` and notes which sources it saw. With `ifStale`, only if they have changed since. */
export async function buildOnce(build, { ifStale }) {
  const isFresh = () => ifStale && existsSync(STAMP) && readFileSync(STAMP, 'utf8') === fingerprint();
  if (isFresh()) return;
  await takeLock();
  process.once('exit', releaseLock);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
  if (isFresh()) return;
  const sources = fingerprint();
  await build();
  writeFileSync(STAMP, sources);
}
