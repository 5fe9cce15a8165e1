import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { type Reply, unwrap } from '../shared/model/errors';
import type { ProcessRun, Server } from './suite';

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

export async function startServer(memscope: string, store: string, env: NodeJS.ProcessEnv): Promise<Server> {
  const child = spawn(process.execPath, [memscope, 'serve', '--port', '0', '--json', '--store', store], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  const [printed] = await Promise.race([once(child.stdout, 'data'), closed]);
  const { url, origin, token } = JSON.parse(String(printed));
  return {
    url,
    async call<Value>(name: string, input: unknown) {
      const request = {
        method: 'POST',
        headers: { authorization: `Bearer ${token}` },
        body: JSON.stringify(input),
      };
      return unwrap((await (await fetch(`${origin}/api/calls/${name}`, request)).json()) as Reply<Value>);
    },
    stop() {
      child.kill();
      return closed;
    },
  };
}
