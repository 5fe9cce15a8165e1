import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { chatLog } from './testing/chat-log';
import { createSandbox } from './testing/sandbox';
import { serve } from './testing/serve';

const everythingIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));

test.skipIf(process.platform === 'win32')(
  'whatever the umask, only the user can read the store, its replays and the temporary files',
  async () => {
    const sandbox = createSandbox();
    sandbox.wrapper = ['sh', '-c', 'umask 0 && exec "$@"', 'sh'];
    const { url, token, call, stop } = await serve(sandbox, [
      'serve',
      '--port=0',
      sandbox.write('a.jsonl', chatLog()),
    ]);
    onTestFinished(() => stop().then(sandbox.remove));
    const [{ id }] = await call('library.sessions');
    const exported = await call('share.export', { id, format: 'incident' });
    await expect
      .poll(async () => (await call('jobs.list')).find((job) => job.id === exported.id).state)
      .toBe('done');
    const headers = { authorization: `Bearer ${token}` };
    const upload: any = await (await fetch(`${url}/api/uploads`, { method: 'POST', headers })).json();
    await fetch(`${url}/api/uploads/${upload.value.id}?path=logs/b.jsonl`, {
      method: 'PUT',
      headers,
      body: 'secret',
    });
    // These are still running when their files are looked at, so their side files are there too.
    for (const policy of ['tree', 'summary'])
      await call('replay.start', { spec: { policy, source: { type: 'synthetic', messages: 100_000 } } });
    await expect.poll(async () => (await call('replay.list')).every(({ steps }) => steps > 0)).toBe(true);

    const paths = [sandbox.store, ...everythingIn(sandbox.store), ...everythingIn(sandbox.env.TMPDIR)];
    const expected = [
      'memscope.db-wal',
      'server.json',
      'run.json',
      'checks.bin',
      'frames.bin',
      'engine.sqlite-shm',
      'tree.*-wal',
      'b.jsonl',
      'memscope-export-.*/.',
    ];
    for (const pattern of expected) expect(paths).toContainEqual(expect.stringMatching(pattern));
    expect(paths.filter((path) => (statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o077)).toEqual(
      [],
    );
  },
);
