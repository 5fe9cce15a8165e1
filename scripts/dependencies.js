import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.js';
import { npm, quit } from './run.js';

/** Errors only: npm warns about the packages for a newer Node, which are not used on an older one. */
export const INSTALL_FLAGS = ['--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];

const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));

/** Whether every package that we name is installed, at the version in the lock file. */
export function hasDependencies() {
  const { dependencies, devDependencies } = readJson('package.json');
  const locked = readJson('package-lock.json').packages;
  return Object.keys({ ...dependencies, ...devDependencies }).every((name) => {
    const manifest = `node_modules/${name}/package.json`;
    return (
      existsSync(join(root, manifest)) &&
      readJson(manifest).version === locked[`node_modules/${name}`]?.version
    );
  });
}

/** Uses only Node's own modules, since it runs before anything is installed. */
export function ensureDependencies() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    quit(`Memscope needs Node 20.19 or later, not ${process.version}.`);
  if (hasDependencies()) return;
  if (lstatSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) {
    quit('node_modules is out of date, and is a link that others may share: run "npm ci" where it leads.');
  }
  // The only install script that we need is that of the SQLite driver for Node 20.
  const needsOldDriver = Number(process.versions.napi) < 10;
  console.error(
    `Installing dependencies.${needsOldDriver ? ' SQLite may be compiled: allow two minutes.' : ''}`,
  );
  // With scripts on, `npm ci` also runs node-gyp for the ready-made driver, which then needs Python and headers.
  const steps = [
    ['ci', '--ignore-scripts'],
    ...(needsOldDriver ? [['rebuild', 'better-sqlite3-node20']] : []),
  ];
  if (!steps.every((step) => npm([...step, ...INSTALL_FLAGS], { stdio: ['ignore', 2, 2] })))
    quit('The dependencies could not be installed: see above.');
}
