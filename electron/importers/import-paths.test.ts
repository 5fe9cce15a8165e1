import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SessionReader } from '../store/session-reader';
import { deleteSession, listSessions } from '../store/sessions';
import { readSourceBytes } from '../store/source-bytes';
import type { Store } from '../store/store';
import {
  importPath,
  importRecords,
  jsonLines,
  tempFile,
  tempFolder,
  tempStore,
  windowLines,
} from '../testing/stores';
import { assistant, chain, user } from './formats/claude-code/testing/fixtures';
import { importPaths } from './import-paths';

/** About 2 kB for each pair of steps. */
const turns = (count: number) =>
  chain(
    Array.from({ length: count }, (_, turn) => [
      user(`Question ${turn} ${'é'.repeat(700)}`),
      assistant(`m${turn}`, `Answer ${turn}`, 100 + turn),
    ]).flat(),
  );
const storedBytes = (store: Store) =>
  store.statement<number>('SELECT coalesce(sum(length(bytes)), 0) FROM blobs').pluck().get();
const everything = (reader: SessionReader) => [
  [...reader.steps()],
  reader.timeline(0, reader.session.steps, 64),
  reader.session.peakContextTokens,
];

test('the source is kept once, and read from the store when its file is gone', async () => {
  const { store, path, reader } = await importRecords(turns(50));
  const bytes = readFileSync(path);
  rmSync(path);
  expect(storedBytes(store)).toBe(bytes.length);
  expect(readSourceBytes(store, reader.source!, 0, bytes.length).equals(bytes)).toBe(true);
  expect(windowLines(new SessionReader(store, 's1')).at(-2)).toBe(`prompt: Question 49 ${'é'.repeat(700)}`);
});

test('of a file that has grown, only the new bytes are read', async () => {
  const records = turns(30);
  const { store, path } = await importRecords(records.slice(0, 40));
  expect((await importPaths(store, [path])).newBytes).toBe(0);
  const more = jsonLines(records.slice(40));
  appendFileSync(path, more);
  const { newBytes, session } = await importPath(path, store);
  expect([newBytes, session.steps]).toEqual([Buffer.byteLength(more), 60]);
});

test('an interrupted import shows what it has, and resumes to the same result', async () => {
  const path = tempFile(jsonLines(turns(3000)));
  const store = tempStore();
  const stop = new AbortController();
  await expect(
    importPaths(store, [path], { signal: stop.signal, report: () => stop.abort() }),
  ).rejects.toThrow();
  const [{ steps, complete }] = listSessions(store);
  expect([complete, steps > 0, steps < 6000]).toEqual([false, true, true]);

  const partBytes = storedBytes(store)!;
  const resumed = await importPath(path, store);
  expect(resumed.newBytes).toBe(readFileSync(path).length - partBytes);
  expect(everything(resumed.reader)).toEqual(everything((await importPath(path)).reader));
});

test('a folder of small logs hears a cancel that comes through the event loop', async () => {
  const log = (id: number) => jsonLines(turns(1).map((record) => ({ ...record, sessionId: `s${id}` })));
  const folder = tempFolder();
  for (let id = 0; id < 10; id++) tempFile(log(id), `${id}.jsonl`, folder);
  const store = tempStore();
  const stop = new AbortController();
  const report = () => void setImmediate(() => stop.abort());
  await expect(importPaths(store, [folder], { signal: stop.signal, report })).rejects.toThrow();
  expect(listSessions(store)).toHaveLength(1);
  expect((await importPaths(store, [folder])).sessionIds).toHaveLength(10);
});

test('a repeated image is stored once, and stays until the last session with it is deleted', async () => {
  const data = 'iVBORw0KGgo'.repeat(20_000);
  const withImages = (sessionId: string) =>
    chain(
      [1, 2, 3].map((n) =>
        user([
          { type: 'text', text: `Look ${n}` },
          { type: 'image', source: { data } },
        ]),
      ),
      { sessionId },
    );
  const { store } = await importRecords(withImages('one'));
  await importRecords(withImages('two'), store);
  expect(storedBytes(store)).toBeLessThan(data.length + 5000);

  deleteSession(store, 'one');
  const [{ start }] = new SessionReader(store, 'two').rawRecords(2, 2 * data.length);
  expect(JSON.parse(start.toString())).toEqual(withImages('two')[2]);
  deleteSession(store, 'two');
  expect([listSessions(store), storedBytes(store)]).toEqual([[], 0]);
});

test('ids that differ only in their spacing name one session', async () => {
  const side = (agentId: string) => user(`From ${agentId}`, { isSidechain: true, agentId });
  const { store } = await importRecords(chain([user('Start'), side('a b'), side('a\nb'), side('a b')]));
  expect(listSessions(store).map(({ steps }) => steps)).toEqual([3, 1]);
});

test('the store itself is refused unopened', async () => {
  const { store } = await importRecords(chain([user('Start')]));
  await expect(importPaths(store, [store.db.name])).rejects.toThrow('is a Memscope store');
});

test('hundreds of sessions in one log go on where they were left', async () => {
  const round = (turn: number) =>
    Array.from({ length: 300 }, (_, agent) =>
      user(`${turn} ${'x'.repeat(10_000)}`, { isSidechain: true, agentId: `a${agent}` }),
    );
  const { store } = await importRecords(chain([user('Start'), ...round(0), ...round(1)]));
  expect(listSessions(store).filter(({ steps }) => steps === 2)).toHaveLength(300);
});
