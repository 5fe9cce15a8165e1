import { createRequire } from 'node:module';
import type BetterSqlite3 from 'better-sqlite3';
import { MemscopeError } from '../../shared/model/errors';

export type Database = BetterSqlite3.Database;
export type Statement<Row = unknown> = BetterSqlite3.Statement<unknown[], Row>;

/** better-sqlite3 13 needs this Node-API version, and crashes the process on an older one. */
const CURRENT_DRIVER_NODE_API = 10;

export function driverName(nodeApi: string | undefined = process.versions.napi): string {
  return Number(nodeApi) >= CURRENT_DRIVER_NODE_API ? 'better-sqlite3' : 'better-sqlite3-node20';
}

export function openSqlite(file: string, options: BetterSqlite3.Options = {}): Database {
  const Driver = loadDriver();
  return new Driver(file, options);
}

let driver: typeof BetterSqlite3 | undefined;

function loadDriver(): typeof BetterSqlite3 {
  if (driver) return driver;
  const name = driverName();
  try {
    const Driver = createRequire(import.meta.url)(name) as typeof BetterSqlite3;
    // The native part loads with the first connection.
    new Driver(':memory:').close();
    driver = Driver;
    return Driver;
  } catch (cause) {
    throw new MemscopeError(
      'refused',
      `The SQLite driver for Node ${process.versions.node} (${name}) is missing or not built: use Node 22.14 or later, or install Python and a C++ compiler and run "npm install" again.`,
      { cause },
    );
  }
}
