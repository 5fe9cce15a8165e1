import { spawn, spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { findElectronPackage, findElectronRuntime, hasDisplay } from '../../support/desktop-runtime';
import { thisMachine } from '../../support/machine';
import { builtPath } from '../../support/workers';

const FETCH_TIMEOUT_MS = 180_000;
/** A runtime that fails this soon never showed a window: a library or its sandbox is missing. */
const START_MS = 10_000;
const HOW_TO_ADD = 'add it with "npm install -g electron && install-electron"';

/** Runs the desktop app until it is closed. Gives the reason if it could not be opened, else null. */
export async function runDesktop(paths: string[], store: string | undefined): Promise<string | null> {
  const machine = thisMachine();
  if (!hasDisplay(machine)) return 'There is no display for the desktop app';
  const packageFolder = findElectronPackage();
  const find = (): string | null => findElectronRuntime(packageFolder, machine.env);
  const mayFetch = packageFolder !== null && machine.env.MEMSCOPE_FETCH_ELECTRON === '1';
  if (mayFetch && !find()) fetchRuntime(packageFolder);
  const runtime = find();
  if (runtime)
    return run(runtime, [resolve(builtPath('..')), ...(store ? [`--store=${store}`] : []), ...paths]);
  return mayFetch
    ? "Electron's runtime could not be downloaded"
    : `Electron's runtime is missing (${HOW_TO_ADD})`;
}

function fetchRuntime(packageFolder: string): void {
  console.error("Downloading Electron's runtime, once.");
  spawnSync(process.execPath, [join(packageFolder, 'install.js')], {
    stdio: 'ignore',
    timeout: FETCH_TIMEOUT_MS,
  });
}

function run(runtime: string, args: string[]): Promise<string | null> {
  // Editors built on Electron leave this set in their terminals, and it would turn the runtime into Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const child = spawn(runtime, args, { env, stdio: 'inherit' });
  const startedAt = performance.now();
  const stop = (): boolean => child.kill();
  process.on('SIGINT', stop).on('SIGTERM', stop);
  return new Promise<string | null>((finish) => {
    child.on('error', (error) => finish(`Electron could not start (${error.message})`));
    child.on('exit', (code, signal) => {
      if (code === 0 || child.killed) return finish(null);
      const ending = signal ?? `exit code ${code}`;
      finish(
        `Electron ${performance.now() - startedAt < START_MS ? 'could not start' : 'crashed'} (${ending})`,
      );
    });
  }).finally(() => process.off('SIGINT', stop).off('SIGTERM', stop));
}
