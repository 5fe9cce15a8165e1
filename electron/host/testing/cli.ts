import { execFile } from 'node:child_process';
import { builtFile } from './built';
import type { Sandbox } from './sandbox';

export interface CommandRun {
  code: number | string;
  stdout: string;
  stderr: string;
  /** What it printed, if it was given `--json`. */
  json: any;
}

export function commandLine(sandbox: Sandbox, args: string[]): [program: string, args: string[]] {
  const [program, ...rest] = [...sandbox.wrapper, process.execPath, builtFile('memscope.js'), ...args];
  return [program, rest];
}

/** Runs the built `memscope` to its end, in the sandbox's home folder. */
export function memscope(sandbox: Sandbox, ...args: string[]): Promise<CommandRun> {
  const options = { env: sandbox.env, cwd: sandbox.home, maxBuffer: 2 ** 28 };
  return new Promise((resolve) => {
    execFile(...commandLine(sandbox, args), options, (error, stdout, stderr) => {
      const json = args.includes('--json') && stdout ? JSON.parse(stdout) : undefined;
      resolve({ code: error?.code ?? 0, stdout, stderr, json });
    });
  });
}
