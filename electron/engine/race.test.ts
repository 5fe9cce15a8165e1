import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { buildScript } from '../../scripts/bundle.js';
import { guardEventsAfter } from '../store/guards/guard-events';
import { GuardRows } from '../store/guards/guard-rows';
import { SessionReader } from '../store/session-reader';
import { childSessions, listSessions } from '../store/sessions';
import { Store } from '../store/store';
import { tempFolder } from '../testing/stores';
import { Engine } from './engine';
import { systemEnvironment } from './environment';

const VICTIMS = ['dies-summarizing', 'dies-summarizing', 'dies-committing'];
const ROLES = [...VICTIMS, ...Array(5).fill('survives')];
const PATIENCE = { timeout: 90_000 };

function startRacer(script: string, ...args: string[]) {
  const child = spawn(process.execPath, [script, ...args], { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines: string[] = [];
  createInterface({ input: child.stdout }).on('line', (line) => {
    lines.push(line);
    if (line === 'kill-me') child.kill('SIGKILL');
  });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await closed;
  });
  return { child, lines, closed };
}

test.each(['in-place', 'rotation'] as const)(
  'eight processes race on one store, and three are killed mid-compaction (%s)',
  { timeout: 240_000 },
  async (commitMode) => {
    const folder = tempFolder();
    const store = Store.open(folder);
    onTestFinished(() => store.close());
    const engine = new Engine(await systemEnvironment(store, { home: folder, platform: 'linux', env: {} }));
    const id = engine.create({ settings: { commitMode, review: 'never' } });
    const script = await buildScript('electron/engine/testing/racer.ts', tempFolder());
    const racers = ROLES.map((role) => startRacer(script, folder, id, role));
    const [victims, survivors] = [racers.slice(0, VICTIMS.length), racers.slice(VICTIMS.length)];
    const said = (word: string) =>
      racers.flatMap(({ lines }) => lines.filter((line) => line.startsWith(word)));

    await expect.poll(() => said('ready').length, PATIENCE).toBe(8);
    for (const { child } of racers) child.stdin.write('go\n');
    await Promise.all(victims.map(({ closed }) => closed));
    const enough = said('committed').length + 10;
    await expect.poll(() => said('committed').length, PATIENCE).toBeGreaterThan(enough);
    for (const { child } of survivors) child.stdin.end();
    expect(await Promise.all(survivors.map(async ({ closed }) => (await closed)[0]))).toEqual([
      0, 0, 0, 0, 0,
    ]);
    expect([said('kill-me').length, said('lock-held').length > 0]).toEqual([3, true]);

    // One holder at a time, and a lock changes hands only by its release or its holder's death.
    const holders = new Map<string, string>();
    const [reclaimed, committers] = [[] as string[], [] as string[]];
    const pidOf = (holder) => /^pid=(\d+)/.exec(holder)![1];
    for (const event of guardEventsAfter(store, 0)) {
      const holder = holders.get(event.sessionId);
      if (event.type === 'lock-acquired') {
        expect(holder).toBeUndefined();
        holders.set(event.sessionId, event.holder);
      } else if (event.type === 'compaction-committed') {
        expect(event.holder).toBe(holder);
        committers.push(pidOf(holder));
      } else if (event.type === 'lock-released' || event.type === 'lock-reclaimed') {
        expect(event.holder).toBe(holder);
        holders.delete(event.sessionId);
        if (event.type === 'lock-reclaimed') reclaimed.push(`${pidOf(holder)} ${event.reason}`);
      }
    }
    expect(reclaimed.sort()).toEqual(victims.map(({ child }) => `${child.pid} dead`).sort());
    expect(victims.filter(({ child }) => committers.includes(String(child.pid)))).toEqual([]);

    // One line of sessions, with the compactions that were acknowledged and every message once.
    const sessions = listSessions(store);
    const commits = said('committed').length;
    expect(sessions).toHaveLength(commitMode === 'rotation' ? commits + 1 : 1);
    expect(sessions.filter((session) => childSessions(store, session.id).length > 1)).toEqual([]);
    expect(sessions.reduce((sum, session) => sum + session.compactionCount, 0)).toBe(commits);
    expect(sessions.filter((session) => new GuardRows(store, session.id).lock())).toEqual([]);
    const prompts = sessions
      .flatMap((session) => [...new SessionReader(store, session.id).steps(session.own?.firstStep)])
      .filter(({ blocks }) => blocks[0]?.kind === 'prompt');
    expect(prompts.map(({ blocks }) => `appended ${blocks[0].text}`).sort()).toEqual(said('appended').sort());
    expect(store.db.pragma('integrity_check', { simple: true })).toBe('ok');
  },
);
