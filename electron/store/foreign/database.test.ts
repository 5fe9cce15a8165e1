import { chmodSync, copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tempFile, tempFolder } from '../../testing/stores';
import { openSqlite } from '../sqlite';
import { ForeignDatabase, hasTables } from './database';

const canLockFolders = process.platform !== 'win32' && process.getuid?.() !== 0;

function liveWriter() {
  const path = join(tempFolder(), 'agent.db');
  const writer = openSqlite(path);
  onTestFinished(() => void writer.close());
  writer.pragma('journal_mode = WAL');
  writer.exec("CREATE TABLE note (text); INSERT INTO note VALUES ('only in the WAL')");
  return { path, writer };
}

/** As a killed agent leaves it: with rows in the WAL, and no writer. */
function leftBehind() {
  const { path } = liveWriter();
  const folder = tempFolder();
  for (const suffix of ['', '-wal']) copyFileSync(path + suffix, join(folder, `agent.db${suffix}`));
  return { folder, path: join(folder, 'agent.db') };
}

const notesIn = (foreign: ForeignDatabase) => foreign.read(() => foreign.values('SELECT text FROM note'));

test("sees a live writer's committed rows, and holds no lock between reads", () => {
  const { path, writer } = liveWriter();
  const foreign = new ForeignDatabase(path);
  writer.exec("BEGIN IMMEDIATE; INSERT INTO note VALUES ('later')");
  expect(notesIn(foreign)).toEqual(['only in the WAL']);
  writer.exec('COMMIT');
  expect(writer.pragma('wal_checkpoint(TRUNCATE)')).toMatchObject([{ busy: 0 }]);
  expect(notesIn(foreign)).toEqual(['only in the WAL', 'later']);
  foreign.close();
});

test('changes no byte of the database or its WAL, and cannot write', () => {
  const { path } = leftBehind();
  const bytes = () => [readFileSync(path), readFileSync(`${path}-wal`)];
  const before = bytes();
  const foreign = new ForeignDatabase(path);
  expect(notesIn(foreign)).toEqual(['only in the WAL']);
  expect(() => foreign.read(() => foreign.db.exec('DELETE FROM note'))).toThrow('readonly');
  foreign.close();
  expect(bytes()).toEqual(before);
});

test.skipIf(!canLockFolders)('reads a copy, WAL included, where the folder cannot be written', () => {
  const { folder, path } = leftBehind();
  chmodSync(folder, 0o555);
  try {
    const foreign = new ForeignDatabase(path);
    expect(notesIn(foreign)).toEqual(['only in the WAL']);
    foreign.close();
    expect(readdirSync(folder).sort()).toEqual(['agent.db', 'agent.db-wal']);
  } finally {
    chmodSync(folder, 0o755);
  }
});

test('tells databases apart by their columns, and names one that is damaged', () => {
  const { path } = liveWriter();
  expect([hasTables(path, { note: ['text'] }), hasTables(path, { note: ['id'] })]).toEqual([true, false]);
  const damaged = tempFile(`SQLite format 3\0${'x'.repeat(5000)}`, 'damaged.db');
  expect(hasTables(damaged, {})).toBe(false);
  expect(() => new ForeignDatabase(damaged)).toThrow(`The database ${damaged} cannot be read`);
});
