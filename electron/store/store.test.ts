import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../testing/stores';
import { MIGRATIONS, migrate, schemaVersion } from './migrate';
import { driverName, openSqlite } from './sqlite';
import { STORE_FILE, Store, storeFolder } from './store';

test('a new store is in WAL mode, at the latest version', () => {
  const store = Store.open(join(tempFolder(), 'not', 'there', 'yet'));
  expect(store.db.pragma('journal_mode', { simple: true })).toBe('wal');
  expect(schemaVersion(store.db)).toBe(MIGRATIONS.length);
  store.close();
});

test('the flag picks the folder, then the environment, then the platform', () => {
  const [flag, variable] = [tempFolder(), tempFolder()];
  expect(storeFolder(flag, { MEMSCOPE_STORE: variable })).toBe(flag);
  expect(storeFolder(undefined, { MEMSCOPE_STORE: variable })).toBe(variable);
  expect(storeFolder(undefined, {})).toContain('memscope');
});

test('a store from a newer release is refused, and not a byte of it changes', () => {
  const folder = tempFolder();
  const file = join(folder, STORE_FILE);
  const db = openSqlite(file);
  db.exec(`CREATE TABLE future (x); PRAGMA user_version = ${MIGRATIONS.length + 1}`);
  db.close();
  const before = readFileSync(file);
  expect(() => Store.open(folder)).toThrow(/written by a newer Memscope.*left untouched/);
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('migrations run in order, once each, and a failing one leaves the store as it was', () => {
  const db = openSqlite(':memory:');
  const scripts = ['CREATE TABLE t (x)', 'INSERT INTO t VALUES (1)', 'UPDATE t SET x = x * 10'];
  const state = () => [schemaVersion(db), db.prepare('SELECT x FROM t').pluck().all()];
  migrate(db, scripts.slice(0, 2));
  expect(() => migrate(db, [...scripts, 'NOT SQL'])).toThrow('syntax error');
  expect(state()).toEqual([2, [1]]);
  migrate(db, scripts);
  migrate(db, scripts);
  expect(state()).toEqual([3, [10]]);
});

test('the driver follows the Node-API version', () => {
  expect(['9', '10', '11'].map(driverName)).toEqual([
    'better-sqlite3-node20',
    'better-sqlite3',
    'better-sqlite3',
  ]);
});
