import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.js';
import { npm, quit } from './run.js';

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
  const compiles =
    Number(process.versions.napi) < 10 ? ' On this Node, SQLite may be compiled: allow two minutes.' : '';
  console.error(`Installing dependencies.${compiles}`);
  // Errors only: npm warns about the packages for a newer Node, which are not used on this one.
  const args = ['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!npm(args, { stdio: ['ignore', 2, 2] })) quit('The dependencies could not be installed: see above.');
}
