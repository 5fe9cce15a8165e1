import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { ProcessRun } from './suite';

/** Has the process write its own peak memory, in kilobytes, to descriptor 3 as it ends. */
const REPORT_PEAK = `data:text/javascript,${encodeURIComponent(`
  import { writeSync } from 'node:fs';
  import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)));
`)}`;

export async function runNode(args: string[], env: NodeJS.ProcessEnv): Promise<ProcessRun<string>> {
  const start = performance.now();
  const child = spawn(process.execPath, ['--import', REPORT_PEAK, ...args], {
    env,
    stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
  });
  const [value, peak, [code]] = await Promise.all([
    text(child.stdout as Readable),
    text(child.stdio[3] as Readable),
    once(child, 'close'),
  ]);
  if (code !== 0) throw new Error(`node ${args.join(' ').slice(0, 200)} ended with ${code}`);
  return { ms: performance.now() - start, peakRssBytes: Number(peak) * 1024, value };
}
