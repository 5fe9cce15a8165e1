import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

export interface LaunchArguments {
  store: string | undefined;
  /** Absolute, since a second launch hands them to a process that started elsewhere. */
  paths: string[];
}

/** Chromium's and debuggers' switches are mixed in with ours, and are passed over. */
export function parseLaunchArguments(argv: string[], isPackaged: boolean): LaunchArguments {
  const { values, positionals } = parseArgs({
    args: argv.slice(1),
    options: { store: { type: 'string' } },
    strict: false,
  });
  // Outside a package, Electron is first told which app to run.
  const paths = positionals.slice(isPackaged ? 0 : 1).map((path) => resolve(path));
  return { store: typeof values.store === 'string' ? values.store : undefined, paths };
}
