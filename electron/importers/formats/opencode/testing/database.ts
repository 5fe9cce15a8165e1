import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openSqlite } from '../../../../store/sqlite';
import { tempFolder } from '../../../../testing/stores';

/** A stand-in for a running opencode: it keeps its database open in WAL mode. */
export function liveDatabase() {
  const path = join(tempFolder(), 'opencode.db');
  const database = openSqlite(path);
  onTestFinished(() => void database.close());
  database.pragma('journal_mode = WAL');
  database.pragma('synchronous = OFF');
  database.exec(`
      CREATE TABLE session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, title TEXT);
      CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, data TEXT);
      CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, data TEXT);
      INSERT INTO session VALUES ('ses_child', 'ses_1', '/app', 'Search'), ('ses_1', NULL, '/app', 'Listing');`);
  const save = ({ info: { id, ...info }, parts }: { info: any; parts: object[] }, session = 'ses_1') => {
    database
      .prepare('REPLACE INTO message VALUES (?, ?, ?, ?)')
      .run(id, session, info.time.created, JSON.stringify(info));
    parts.forEach((part, index) => {
      database
        .prepare('REPLACE INTO part VALUES (?, ?, ?, ?)')
        .run(`${id}-${index}`, id, session, JSON.stringify(part));
    });
  };
  return { path, database, save };
}
