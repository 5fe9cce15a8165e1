import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { builtFile } from '../../host/testing/built';
import { chatLog } from '../../host/testing/chat-log';
import { createSandbox, type Sandbox } from '../../host/testing/sandbox';
import { type Served, serve } from '../../host/testing/serve';
import { discoveryFile, readDiscovery } from '../../support/discovery';

let sandbox: Sandbox;
const running: Served[] = [];

async function run(...args: string[]) {
  running.push(await serve(sandbox, args));
  return running.at(-1)!;
}

beforeEach(() => {
  sandbox = createSandbox();
});
afterEach(async () => {
  for (const served of running.splice(0)) await served.stop();
  sandbox.remove();
});

test('serve imports its paths, and tidies up when it is stopped', async () => {
  sandbox.write('log.jsonl', chatLog());
  const served = await run('serve', 'log.jsonl', '--port', '0');
  expect(await served.call('library.sessions')).toHaveLength(1);
  expect(await served.call('shell.takeLaunchJob')).toEqual({ jobId: expect.any(String) });
  expect(await served.call('shell.takeLaunchJob')).toBeNull();
  const headers = { authorization: `Bearer ${served.token}` };
  const { value }: any = await (await fetch(`${served.url}/api/uploads`, { method: 'POST', headers })).json();

  expect(await served.stop('SIGINT')).toBe(0);
  expect([existsSync(discoveryFile(sandbox.store)), existsSync(value.folder), served.stderr()]).toEqual([
    false,
    false,
    '',
  ]);
});

test('a taken port is refused in one line, and a killed server is not discovered', async () => {
  const first = await run('serve', '--port', '0');
  const { port } = new URL(first.url);
  await expect(run('serve', '--port', port)).rejects.toThrow(
    new RegExp(`^exit 2: .*Port ${port} is in use.*\n$`),
  );
  expect(readDiscovery(sandbox.store)?.url).toBe(first.url);
  await first.stop('SIGKILL');
  expect(readDiscovery(sandbox.store)).toBeNull();
});

test('bad paths, ports and stores end with one line and exit code 2', async () => {
  await expect(run('inspct')).rejects.toThrow(/^exit 2: .*inspct: there is no such file.*--help.*\n$/);
  await expect(run('serve', '--port', '70000')).rejects.toThrow(/^exit 2: .*from 0 to 65535/);
  await expect(run('serve', '--port=0', sandbox.write('empty.jsonl', ''))).rejects.toThrow(
    /^exit 2: .*empty.*\n$/,
  );
  const damaged = dirname(sandbox.write('damaged/memscope.db', 'not a database '.repeat(100)));
  await expect(run('serve', '--port=0', '--store', damaged)).rejects.toThrow(
    /^exit 2: .*store is damaged.*\n$/,
  );
});

describe.runIf(process.platform === 'linux')('the default command', () => {
  function standInRuntime(script: string | null) {
    Object.assign(sandbox.env, {
      DISPLAY: ':stand-in',
      ELECTRON_OVERRIDE_DIST_PATH: join(sandbox.home, 'runtime'),
    });
    if (script) chmodSync(sandbox.write('runtime/electron', `#!/bin/sh\n${script}\n`), 0o755);
  }

  test('serves, and says why in one line, without a display', async () => {
    Object.assign(sandbox.env, { DISPLAY: '', WAYLAND_DISPLAY: '' });
    expect((await run('--port=0')).stderr()).toMatch(/^There is no display.*\n$/);
  });

  test('says how to add a missing runtime', async () => {
    standInRuntime(null);
    expect((await run('--port=0')).stderr()).toMatch(
      /^Electron's runtime is missing.*npm install -g electron.*\n$/,
    );
  });

  test('serves when the runtime cannot start', async () => {
    standInRuntime('exit 127');
    expect((await run('--port=0')).stderr()).toMatch(/^Electron could not start \(exit code 127\).*\n$/);
  });

  test('hands the app, the store and the paths to the runtime', async () => {
    standInRuntime('printf "%s\\n" "$@" > arguments');
    const log = sandbox.write('my log.jsonl', chatLog());
    await expect(run('my log.jsonl', '--store', 'other')).rejects.toThrow(/^exit 0: $/);
    const given = readFileSync(join(sandbox.home, 'arguments'), 'utf8');
    expect(given).toBe(`${builtFile('..')}\n--store=other\n${log}\n`);
  });
});
