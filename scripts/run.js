import { spawnSync } from 'node:child_process';
import { root } from './paths.js';

/** Runs a program in the project's folder, and tells whether it succeeded. */
export function succeeds(command, args, options = {}) {
  return spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options }).status === 0;
}

/** The command and arguments that run npm. On Windows `npm` is a batch file, so its script is used. */
function npmCommand(args) {
  const script = process.env.npm_execpath;
  if (script?.endsWith('npm-cli.js')) return [process.execPath, [script, ...args]];
  return process.platform === 'win32' ? ['cmd', ['/c', 'npm', ...args]] : ['npm', args];
}

export function npm(args, options) {
  return succeeds(...npmCommand(args), options);
}

export function quit(message) {
  console.error(message);
  process.exit(1);
}

/** Builds if the sources have changed, in a process of its own. */
export function ensureBuild() {
  if (!succeeds(process.execPath, ['scripts/build.js', '--if-stale']))
    quit('Memscope could not be built: see above.');
}
