import { appendFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { windowReport } from '../analysis/window-report';
import { wholeInsights } from '../host/handlers/insights-report';
import { createLocalContext } from '../host/local-context';
import { assistant, recording, storedBytes, user } from '../proxy/testing/calls';
import { wipe } from '../store/erase/wipe';
import { eraseSession } from '../store/erase-session';
import { GuardRows } from '../store/guards/guard-rows';
import { writeSession } from '../store/session-recorder';
import { jsonLines, tempFile, windowLines } from '../testing/stores';
import { importPaths } from './import-paths';
import { importerOf } from './registry';
import { refreshAll } from './stored/refresh';

/** An agent that writes Claude Code's log, and names its session to the proxy or not. */
function agent(isNamed: boolean) {
  const rig = recording();
  const path = tempFile('');
  const history: object[] = [];
  function log(message: any, isLogged: boolean) {
    const [uuid, parentUuid] = [`u${history.length}`, history.length > 0 ? `u${history.length - 1}` : null];
    const timestamp = new Date(rig.clock.now).toISOString();
    const record = {
      type: message.role,
      sessionId: 's1',
      uuid,
      parentUuid,
      timestamp,
      cwd: '/shop',
      message: { id: uuid, ...message },
    };
    if (isLogged) appendFileSync(path, jsonLines([record]));
    history.push(message);
  }
  async function turn(
    prompt: string,
    { isProxied = true, isLogged = true, system = 'You keep a shop.' } = {},
  ) {
    rig.clock.now += 120_000;
    log(user(prompt), isLogged);
    const headers = isNamed ? { 'x-claude-code-session-id': 's1' } : {};
    const id = isProxied ? await rig.call(history, `About ${prompt}`, { system }, { headers }) : null;
    log(assistant([{ type: 'text', text: `About ${prompt}` }]), isLogged);
    return id;
  }
  return { ...rig, path, turn, read: async () => (await importPaths(rig.store, [path])).sessionIds };
}

test.each([true, false])('the proxy and then the log make one session (named: %s)', async (isNamed) => {
  const { turn, read, sessions, reader, store } = agent(isNamed);
  await turn('milk', { isProxied: false });
  const id = await turn('tea');
  writeSession(store, id!, (writer) => writer.addEvent({ type: 'review-requested' }, { time: 0 }));
  await turn('coffee', { system: 'You keep a café.' });
  expect([await read(), await read()]).toEqual([['s1'], ['s1']]);
  expect(sessions()).toMatchObject([{ id: 's1', origin: 'imported', project: '/shop', steps: 6 }]);
  expect([1, 2, 3, 4, 5].map((step) => windowLines(reader('s1'), step)[0])).toEqual([
    'prompt: milk',
    ...Array(2).fill('system: You keep a shop.'),
    ...Array(2).fill('system: You keep a café.'),
  ]);
  expect(windowReport(reader('s1'), 5, false).tokensByKind.system).toBeGreaterThan(0);
  expect(reader('s1').events(['review-requested'])).toHaveLength(1);
});

test.each([true, false])(
  'so do the log and then the proxy, which keeps it up to date (named: %s)',
  async (isNamed) => {
    const { turn, read, sessions } = agent(isNamed);
    await turn('milk', { isProxied: false });
    await read();
    await turn('tea');
    if (!isNamed) await read();
    expect(await turn('coffee')).toBe('s1');
    expect(sessions()).toMatchObject([{ id: 's1', origin: 'imported', userPrompts: 3 }]);
  },
);

test('the events and the lock of a held review outlast a new reading of the log', async () => {
  const { turn, read, reader, store } = agent(true);
  await turn('milk');
  await turn('tea');
  // An earlier importer overlooks the first step.
  const earlier = vi.spyOn(importerOf('claude-code')!, 'read').mockImplementationOnce(() => {});
  await read();
  earlier.mockRestore();
  const lock = { holder: 'hold', pid: 1, host: 'here', acquiredAt: 5, expiresAt: 9 };
  new GuardRows(store, 's1').setLock(lock);
  writeSession(store, 's1', (writer) => {
    writer.addEvent({ type: 'lock-acquired', holder: 'hold' }, { time: 5 });
    writer.addEvent({ type: 'review-requested' }, { time: 6 });
    writer.addEvent({ type: 'compaction-started' }, { time: 7, line: 4 });
  });
  store.db.exec('UPDATE sources SET importer_version = NULL');
  await refreshAll(store);
  expect(reader('s1').session).toMatchObject({ origin: 'imported', steps: 4 });
  expect(reader('s1').latestGuardEvents()).toMatchObject([
    { type: 'lock-acquired', step: 3, time: 5 },
    { type: 'review-requested', step: 3, time: 6 },
  ]);
  expect(reader('s1').guards().lock).toEqual(lock);
});

test('the recording stands in while the log lacks its calls', async () => {
  const { turn, read, sessions } = agent(true);
  await turn('milk');
  await read();
  await turn('tea', { isLogged: false });
  expect([await read(), sessions()]).toMatchObject([['s1'], [{ id: 's1', origin: 'live', userPrompts: 2 }]]);
  await turn('coffee');
  expect(sessions()).toMatchObject([{ id: 's1', origin: 'imported' }]);
});

test('the calls of a recording are not counted again when its log arrives', async () => {
  const { turn, read, store } = agent(true);
  const context = createLocalContext(store);
  const sessionsCounted = async () => (await wholeInsights(context, {})).totals.sessions;
  await turn('milk');
  expect(await sessionsCounted()).toBe(1);
  await read();
  expect(await sessionsCounted()).toBe(1);
  await context.close();
});

test('a log of another conversation at the same time stays apart', async () => {
  const { turn, read, call, sessions } = agent(false);
  await turn('milk', { isProxied: false });
  await call([user('tea')], 'About milk');
  await read();
  expect(sessions()).toHaveLength(2);
});

test.each([true, false])('deleting the session erases both (the log is shown: %s)', async (isLogged) => {
  const { turn, read, store, path } = agent(true);
  await turn('marmalade');
  await read();
  await turn('tea', { isLogged });
  eraseSession(store, 's1', []);
  wipe(store);
  expect(storedBytes(store.folder).includes('marmalade')).toBe(false);
  await expect(importPaths(store, [path], { leavesDeleted: true })).rejects.toThrow('was deleted');
});
