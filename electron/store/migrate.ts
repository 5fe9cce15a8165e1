import { MemscopeError } from '../../shared/model/errors';
import type { Database } from './sqlite';

const files = import.meta.glob<string>('./migrations/*/*.sql', {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** One script for each numbered folder, its files in name order. A released folder never changes. */
export const MIGRATIONS: string[] = groupByFolder(files);

function groupByFolder(scripts: Record<string, string>): string[] {
  const migrations: string[] = [];
  for (const path of Object.keys(scripts).sort()) {
    const index = Number(path.split('/')[2]) - 1;
    if (index > migrations.length) throw new Error(`A migration is missing before ${path}`);
    migrations[index] = `${migrations[index] ?? ''}${scripts[path]}\n`;
  }
  return migrations;
}

export function schemaVersion(db: Database): number {
  return db.pragma('user_version', { simple: true }) as number;
}

export function refuseIfNewer(db: Database, migrations: string[] = MIGRATIONS): void {
  const version = schemaVersion(db);
  if (version <= migrations.length) return;
  throw new MemscopeError(
    'store-too-new',
    `${db.name} was written by a newer Memscope (store version ${version}; this one reads up to ${migrations.length}) and was left untouched: upgrade Memscope, or choose another folder with --store.`,
  );
}

/** The scripts and the version commit together, so a failure leaves the store as it was. */
export function migrate(db: Database, migrations: string[] = MIGRATIONS): void {
  if (schemaVersion(db) === migrations.length) return;
  db.transaction(() => {
    // Another process may have migrated while we waited for the lock.
    refuseIfNewer(db, migrations);
    for (const script of migrations.slice(schemaVersion(db))) db.exec(script);
    db.pragma(`user_version = ${migrations.length}`);
  }).immediate();
}
