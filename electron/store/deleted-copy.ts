import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readJsonObject, writePrivateJson } from '../support/json-file';
import { errorCode } from './failures';
import { Store } from './store';

/** The marks of deleted sessions lie beside the database too, for the time when that cannot be read. */

export interface Deletions {
  sessions: string[];
  logs: string[];
}

const FILE = 'deleted.json';
const NONE: Deletions = { sessions: [], logs: [] };

export function deletionsIn(store: Store): Deletions {
  return {
    sessions: store.values<string>('SELECT native_id FROM deleted_sessions'),
    logs: store.values<string>('SELECT path FROM deleted_logs'),
  };
}

/** Takes the write lock, so that an older list never replaces a newer one. */
export function copyDeletions(store: Store): void {
  store.write(() => {
    const [file, deletions] = [join(store.folder, FILE), deletionsIn(store)];
    if (store.folder && !isDeepStrictEqual({ ...NONE, ...readJsonObject(file) }, deletions))
      writePrivateJson(file, deletions);
  });
}

/** A copy that cannot be read is an error, since any session may then be a deleted one. */
export function copiedDeletions(folder: string): Deletions {
  try {
    return JSON.parse(readFileSync(join(folder, FILE), 'utf8')) as Deletions;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error))) return NONE;
    throw new Error(`Neither the store nor its ${FILE} can say which sessions were deleted.`, {
      cause: error,
    });
  }
}

/** A temporary store that leaves out the same logs as the user's. */
export function temporaryStoreWithout({ sessions, logs }: Deletions): Store {
  const store = Store.temporary();
  for (const id of sessions) store.run('INSERT INTO deleted_sessions VALUES (?, 0)', id);
  for (const path of logs) store.run('INSERT INTO deleted_logs VALUES (?)', path);
  return store;
}
