import { existsSync, realpathSync, statSync } from 'node:fs';
import { MemscopeError } from '../../shared/model/errors';
import { listSessions } from '../store/sessions';
import type { Store } from '../store/store';
import { isWithin } from '../support/paths';

/** Every log that was read into a temporary store for `path`, its subagents' too. Some logs are folders. */
export function logsReadFor(path: string, store: Store): string[] {
  const logs = listSessions(store).flatMap((session) => session.path ?? []);
  return identity(path) === null ? logs : [path, ...logs];
}

/** Compares the files and not their names, which a link or the letter case could disguise. */
export function refuseToOverwrite(file: string, logs: string[]): void {
  const target = identity(file);
  if (target !== null && logs.some((log) => identity(log) === target || holds(log, file)))
    throw new MemscopeError(
      'bad-input',
      `${file} is the log itself, which is never changed. Name another file.`,
    );
}

function holds(folder: string, file: string): boolean {
  return existsSync(folder) && isWithin(realpathSync.native(file), realpathSync.native(folder));
}

function identity(path: string): string | null {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : null;
  } catch {
    return null;
  }
}
