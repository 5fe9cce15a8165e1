import { appendFileSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import followJob from '../../host/jobs/follow.job';
import { callLocal } from '../../host/local';
import { createLocalContext, resultOf } from '../../host/local-context';
import { SessionReader } from '../../store/session-reader';
import { findSession, listSessions } from '../../store/sessions';
import { Store } from '../../store/store';
import { jsonLines, tempFile, tempFolder, windowLines } from '../../testing/stores';
import { assistant, boundary, chain, summary, user } from '../formats/claude-code/testing/fixtures';
import { user as row } from '../formats/hermes/testing/fixtures';
import { hermesHome } from '../formats/hermes/testing/home';
import { FIXTURES } from '../testing/conformance';
import { writeFixture } from '../testing/fixture';
import { Root } from './root';

const talk = (sessionId: string, steps: number, word = 'Line') =>
  jsonLines(
    chain(
      Array.from({ length: steps }, (_, step) => user(`${word} ${step}`)),
      { sessionId },
    ),
  );

/** The app's follower on one connection, and a page's calls on another, with a home of their own. */
function following() {
  const home = tempFolder();
  const folder = tempFolder();
  const machine = { home, platform: process.platform, env: {} };
  const [page, follower] = [1, 2].map(() => createLocalContext(Store.open(folder), machine));
  const { store } = page!;
  const start = () => follower!.jobs.start(followJob, { since: Date.now() }, { label: 'Following' });
  let job = start();
  onTestFinished(async () => {
    for (const context of [follower!, page!]) {
      await context.close();
      context.store.close();
    }
  });
  const steps = (id: string) => findSession(store, id)?.session.steps;
  const call = (name, input = {}): Promise<any> => callLocal(page!, name, input);
  const open = async (path: string) => resultOf(page!, await call('library.import', { paths: [path] }));
  const marker = tempFolder();
  let marks = 0;
  return {
    home,
    store,
    call,
    open,
    steps,
    reaches: (id: string, count: number) => expect.poll(() => steps(id)).toBe(count),
    ids: () =>
      listSessions(store)
        .map(({ id }) => id)
        .filter((id) => id !== 'marker')
        .sort(),
    /** Returns once the follower has dealt with what was written so far. */
    async settle() {
      for (let round = 0; round < 2; round++) {
        const path = tempFile(talk('marker', ++marks), 'marker.jsonl', marker);
        if (marks === 1) await open(path);
        await expect.poll(() => steps('marker')).toBe(marks);
      }
    },
    async restart(meanwhile: () => void) {
      follower!.jobs.cancel(job.id);
      await follower!.jobs.settled(job);
      meanwhile();
      job = start();
    },
  };
}

describe('following', () => {
  test('an opened log grows, and a half-written last line waits for its rest', async () => {
    const live = following();
    const path = tempFile(talk('s', 1));
    await live.open(path);
    const rest = talk('s', 3).slice(talk('s', 1).length);
    appendFileSync(path, rest.slice(0, -30));
    await live.reaches('s', 2);
    appendFileSync(path, rest.slice(-30));
    await live.reaches('s', 3);
    expect(await live.open(path)).toMatchObject({ warnings: [], newBytes: 0 });
  });

  test("new sessions appear in an agent's folder, also one that did not exist, and old ones wait to be opened", async () => {
    const live = following();
    await live.restart(() =>
      utimesSync(tempFile(talk('old', 1), '.codex/sessions/old.jsonl', live.home), 1, 1),
    );
    await live.settle();
    tempFile(talk('new', 2), '.claude/projects/app/new.jsonl', live.home);
    await live.reaches('new', 2);
    expect(live.ids()).toEqual(['new']);
    await live.call('live.setSettings', { settings: { agentFolders: false } });
    await live.settle();
    tempFile(talk('unwanted', 1), '.claude/projects/app/unwanted.jsonl', live.home);
    await live.settle();
    expect(live.ids()).toEqual(['new']);
  });

  test('a subagent that starts later is followed with its parent, and other files beside it are not', async () => {
    const live = following();
    const folder = tempFolder();
    await live.open(tempFile(talk('s', 1), 's.jsonl', folder));
    tempFile(talk('other', 1), 'other.jsonl', folder);
    const child = chain([user('Search')], { sessionId: 's', isSidechain: true, agentId: 'a1' });
    tempFile(jsonLines(child), 's/subagents/agent-a1.jsonl', folder);
    await live.reaches('s:agent-a1', 1);
    expect(live.ids()).toEqual(['s', 's:agent-a1']);
  });

  test('what was written while nobody followed is read at the next start, but a deleted session stays away', async () => {
    const live = following();
    const folder = tempFolder();
    for (const id of ['kept', 'deleted']) tempFile(talk(id, 1), `${id}.jsonl`, folder);
    await live.open(folder);
    await live.call('library.delete', { id: 'deleted' });
    await live.restart(() => {
      for (const id of ['kept', 'deleted', 'added']) tempFile(talk(id, 2), `${id}.jsonl`, folder);
    });
    await live.reaches('kept', 2);
    expect(live.ids()).toEqual(['added', 'kept']);
    await live.open(folder);
    tempFile(talk('deleted', 3), 'deleted.jsonl', folder);
    await live.reaches('deleted', 3);
  });

  test.each<[string, (path: string) => void, string[]]>([
    ['truncated', (path) => writeFileSync(path, talk('s', 1)), ['s']],
    ['emptied', (path) => writeFileSync(path, ''), ['s']],
    ['replaced', (path) => renameSync(tempFile(talk('s', 5, 'Other')), path), ['s', 's~2']],
    [
      'compressed',
      (path) => [writeFileSync(`${path}.gz`, gzipSync(readFileSync(path))), rmSync(path)],
      ['s'],
    ],
    ['deleted', (path) => rmSync(path), ['s']],
  ])('a log that is %s loses nothing', async (_, change, ids) => {
    const live = following();
    const folder = tempFolder();
    const path = tempFile(talk('s', 3), 's.jsonl', folder);
    await live.open(folder);
    await live.settle();
    change(path);
    await live.settle();
    await expect.poll(live.ids).toEqual(ids);
    expect(windowLines(new SessionReader(live.store, 's'))).toEqual(
      [0, 1, 2].map((n) => `prompt: Line ${n}`),
    );
    expect((await live.call('live.status')).problems).toEqual([]);
  });

  test('a log that turns unreadable is named until it can be read again', async () => {
    const live = following();
    const path = tempFile(talk('s', 1));
    await live.open(path);
    const problems = async () => (await live.call('live.status')).problems;
    writeFileSync(path, 'not a log');
    await expect.poll(problems).toEqual([{ path, message: expect.stringContaining('is not JSON') }]);
    writeFileSync(path, talk('s', 2));
    await expect.poll(problems).toEqual([]);
    expect(live.ids()).toEqual(['s']);
  });

  test('a compaction is told of once, when its summary has come, and earlier ones are not', async () => {
    const live = following();
    const turn = [assistant('m', 'A'), boundary(), summary('S')];
    const records = chain([user('a'), ...turn, user('b'), ...turn.slice(1), user('c')]);
    const path = tempFile(jsonLines(records.slice(0, 5)));
    await live.open(path);
    const told = async () => (await live.call('live.status')).compactions;
    await live.settle();
    appendFileSync(path, jsonLines(records.slice(5, 6)));
    await live.reaches('s1', 5);
    expect(await told()).toEqual([]);
    for (const record of records.slice(6)) {
      appendFileSync(path, jsonLines([record]));
      await live.settle();
    }
    expect(await told()).toEqual([{ sessionId: 's1', step: 4 }]);
  });

  test("Hermes's database is followed through its WAL, and a lock that comes and goes is recorded", async () => {
    const live = following();
    const hermes = hermesHome();
    hermes.start('s', {}, row('a'));
    await live.open(hermes.path);
    const locks = () => new SessionReader(live.store, 's').events(['lock-acquired', 'lock-released']).length;
    hermes.insert('compression_locks', { session_id: 's', holder: 'h', acquired_at: 1e9, expires_at: 3e9 });
    await expect.poll(locks).toBe(1);
    hermes.database.exec('DELETE FROM compression_locks');
    hermes.say('s', row('b'));
    await live.reaches('s', 2);
    await expect.poll(locks).toBe(2);
  });

  test('a store that is a folder grows', async () => {
    const live = following();
    const folder = writeFixture(FIXTURES.find(({ format }) => format === 'optchat')!);
    const [id] = (await live.open(folder)).sessionIds;
    await live.settle();
    tempFile(jsonLines([{ i: 4, kind: 'user', text: 'More' }]), 'main/2026-01-06.jsonl', folder);
    await live.reaches(id, 5);
  });

  test('scans alone find every change, for a drive that raises no events', () => {
    const { store } = following();
    const folder = tempFolder();
    const root = new Root(store, { path: folder, since: 0 });
    const path = tempFile(talk('s', 1), 'a/s.jsonl', folder);
    tempFile('Plain text', 'a/notes.txt', folder);
    expect([root.scan(), root.scan()]).toEqual([[path], []]);
    appendFileSync(path, '\n');
    const oddName = tempFile(talk('t', 1), 'a/notes.txt', folder);
    expect([root.scan(), root.scan()]).toEqual([[oddName, path], []]);
    expect([...root.folders]).toContain(join(folder, 'a'));
  });
});
