import { statSync } from 'node:fs';
import { MemscopeError } from '../../shared/model/errors';
import { listSessions } from '../store/sessions';
import type { Store } from '../store/store';

/** Every file that was read into a temporary store for `path`, its subagents' logs too. */
export function logsReadFor(path: string, store: Store): string[] {
  return [path, ...listSessions(store).flatMap((session) => session.path ?? [])];
}

/** Compares the files and not their names, which a link or the letter case could disguise. */
export function refuseToOverwrite(file: string, logs: string[]): void {
  const target = identity(file);
  if (target !== null && logs.some((log) => identity(log) === target))
    throw new MemscopeError(
      'bad-input',
      `${file} is the log itself, which is never changed. Name another file.`,
    );
}

function identity(path: string): string | null {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : null;
  } catch {
    return null;
  }
}
