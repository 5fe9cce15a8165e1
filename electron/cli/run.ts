import type { Command } from 'commander';
import type { ImportResult } from '../../shared/api/calls/library';
import { MemscopeError } from '../../shared/model/errors';
import type { Job } from '../../shared/model/job';
import importJob, { importLabel } from '../host/jobs/import.job';
import { createLocalContext, resultOf } from '../host/local-context';
import type { OwnedContext } from '../host/owned-context';
import { namingStore, toFailure } from '../store/failures';
import { SessionReader } from '../store/session-reader';
import { Store, storeFolder } from '../store/store';
import { printWarnings, showProgress } from './output';

/** How commands get a host. It loads every importer, so commands import this file only when they run. */

const IDS_SHOWN = 10;
const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

export interface OpenedPath {
  context: OwnedContext;
  imported: ImportResult;
  /** The session that `--session` picks, or else the file's own. */
  id: string;
  reader: SessionReader;
}

/** Runs `work` on the user's store. */
export function withStore<Result>(
  command: Command,
  work: (context: OwnedContext) => Result | Promise<Result>,
): Promise<Result> {
  return withContext(Store.open(storeFolder(command.optsWithGlobals().store)), work);
}

/** Runs `work` on a log, read into a store that is removed afterwards. */
export function withPath<Result>(
  command: Command,
  path: string,
  work: (opened: OpenedPath) => Result | Promise<Result>,
): Promise<Result> {
  return withContext(Store.temporary(), async (context) => {
    const imported = await importInto(context, [path]);
    const id = pickSession(imported.sessionIds, command.optsWithGlobals().session, path);
    return work({ context, imported, id, reader: new SessionReader(context.store, id) });
  });
}

/** It would stand for the working folder, and is more likely a shell variable that was not set. */
export function refuseEmptyPath(paths: string[]): void {
  if (paths.includes('')) throw new MemscopeError('bad-input', 'The path is empty.');
}

/** Imports with progress, and prints the warnings to stderr. */
export async function importInto(context: OwnedContext, paths: string[]): Promise<ImportResult> {
  refuseEmptyPath(paths);
  const imported = await resultOf(
    context,
    context.jobs.start(importJob, { paths }, { label: importLabel(paths) }),
  );
  printWarnings(imported.warnings);
  return imported;
}

export function pickSession(ids: string[], wanted: string | undefined, path: string): string {
  if (wanted === undefined) return ids[0] as string;
  if (ids.includes(wanted)) return wanted;
  const more = ids.length > IDS_SHOWN ? `, and ${ids.length - IDS_SHOWN} more` : '';
  throw new MemscopeError(
    'bad-input',
    `${path} has no session "${wanted}". It has: ${ids.slice(0, IDS_SHOWN).join(', ')}${more}.`,
  );
}

/** Ctrl-C cancels the running jobs, so that the store is closed and a temporary one removed. */
export async function withContext<Result>(
  store: Store,
  work: (context: OwnedContext) => Result | Promise<Result>,
): Promise<Result> {
  const context = createLocalContext(store, undefined, (push) => {
    if (push.name === 'job.updated') showJob(push.payload);
  });
  const interrupt = (): void => {
    const running = context.jobs.list().filter(({ state }) => state === 'running');
    for (const { id } of running) context.jobs.cancel(id);
    if (running.length > 0) return;
    store.close();
    process.exit(130);
  };
  for (const signal of SIGNALS) process.once(signal, interrupt);
  try {
    return await work(context);
  } catch (cause) {
    const failure = toFailure(cause);
    const named = namingStore(failure, store.folder);
    throw named === failure ? cause : new MemscopeError(named.kind, named.message, { cause });
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    await context.close();
    store.close();
  }
}

function showJob({ label, state, progress, background }: Job): void {
  if (!background) showProgress(label, state === 'running' ? progress : null);
}
