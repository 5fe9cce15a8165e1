import { type ErrorKind, type Failure, MemscopeError, messageOf } from '../../shared/model/errors';

/** By the start of SQLite's or the system's error code: the kind, what happened and the way on. */
const KNOWN: [codes: string[], kind: ErrorKind, advice: string][] = [
  [
    ['SQLITE_FULL', 'ENOSPC', 'EDQUOT'],
    'disk-full',
    'The disk is full. What was stored is safe: free some space and try again.',
  ],
  [
    ['SQLITE_IOERR'],
    'disk-full',
    'The store could not be written or read; its disk may be full or failing. Check the disk and try again.',
  ],
  [
    ['SQLITE_CORRUPT', 'SQLITE_NOTADB'],
    'store-damaged',
    'The store is damaged, and was left as it is. Restore it from a backup, or move its folder aside (or choose another with --store) and import your logs again.',
  ],
  [
    ['SQLITE_READONLY', 'SQLITE_CANTOPEN', 'SQLITE_PERM'],
    'store-read-only',
    'The store cannot be written. Check the permissions of its folder and of the files in it, or choose another with --store.',
  ],
  [
    ['EACCES', 'EROFS'],
    'refused',
    'A file or folder may not be used. Check its permissions, and that its disk is not read-only.',
  ],
  [
    ['SQLITE_BUSY', 'SQLITE_LOCKED'],
    'store-busy',
    'Another program is holding the store. Try again in a moment.',
  ],
];

export function errorCode(error: unknown): string {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : '';
}

/** Any thrown value as data that can be shown to the user. */
export function toFailure(error: unknown): Failure {
  if (error instanceof MemscopeError) return { kind: error.kind, message: error.message };
  if (error instanceof Error && error.name === 'AbortError')
    return { kind: 'cancelled', message: 'Cancelled.' };
  const code = errorCode(error);
  const known = KNOWN.find(([codes]) => codes.some((start) => code.startsWith(start)));
  if (known) return { kind: known[1], message: `${known[2]} (${messageOf(error)})` };
  return { kind: 'internal', message: messageOf(error) };
}

/** A fault that is met after the store was opened does not yet say which store it is about. */
export function namingStore(failure: Failure, folder: string): Failure {
  if (!failure.kind.startsWith('store-') || failure.message.includes(folder)) return failure;
  return { ...failure, message: `${folder}: ${failure.message}` };
}
