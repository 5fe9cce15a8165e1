import { closeSync, type Dirent, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { importerClaiming } from '../registry';

const SKIPPED_FOLDERS = new Set(['node_modules', '.git']);
const LOG_NAME = /\.(jsonl|ndjson|json|traj|memscope)(\.zst|\.gz)?$/i;

export interface FoundLog {
  path: string;
  bytes: number;
  modifiedAt: number;
}

export function hasLogName(path: string): boolean {
  return LOG_NAME.test(path);
}

/** What may be logs at or under `path`. Unreadable folders, and links to folders, are passed over. */
export function* findLogs(path: string): Generator<FoundLog> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isDirectory() || importerClaiming(path)) {
    yield { path, bytes: stats.size, modifiedAt: stats.mtimeMs };
    return;
  }
  const entries = readFolder(path).sort((a, b) => (a.name < b.name ? -1 : 1));
  const names = new Set(entries.map(({ name }) => name));
  for (const entry of entries) {
    // An agent that compresses a log may leave both for a while; the plain one is the newer.
    if (entry.isDirectory() || (entry.name.endsWith('.zst') && names.has(entry.name.slice(0, -4)))) continue;
    const log = asLog(join(path, entry.name));
    if (log) yield log;
  }
  for (const entry of entries) {
    if (entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name)) yield* findLogs(join(path, entry.name));
  }
}

function readFolder(path: string): Dirent[] {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch {
    return [];
  }
}

function asLog(path: string): FoundLog | null {
  try {
    const stats = statSync(path);
    const mayBeLog = stats.isFile() && (hasLogName(path) || importerClaiming(path) || opensLikeJson(path));
    return mayBeLog ? { path, bytes: stats.size, modifiedAt: stats.mtimeMs } : null;
  } catch {
    return null;
  }
}

function opensLikeJson(path: string): boolean {
  const start = Buffer.alloc(64);
  const descriptor = openSync(path, 'r');
  try {
    readSync(descriptor, start);
  } finally {
    closeSync(descriptor);
  }
  return /^\ufeff?\s*(\[\s*)?\{\s*"/.test(start.toString());
}
