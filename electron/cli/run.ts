import { setImmediate } from 'node:timers/promises';
import type { Command } from 'commander';
import type { ImportResult } from '../../shared/api/calls/library';
import { MemscopeError } from '../../shared/model/errors';
import type { InspectedSession } from '../../shared/model/inspect-report';
import type { Job } from '../../shared/model/job';
import type { HostCall, HostContext } from '../host/context';
import { inspectReport, type WantedSessions } from '../host/handlers/inspect';
import { createLocalContext, runToEnd } from '../host/local-context';
import type { OwnedContext } from '../host/owned-context';
import { coveredSessions, oneSession, type SessionChoice } from '../importers/choose-session';
import { modelSettings } from '../models/stored';
import { namingStore, toFailure } from '../store/failures';
import { Store, storeFolder } from '../store/store';
import { catchUp } from './catch-up';
import { printNotice, printWarnings, showProgress } from './output';

/** How commands get a host. The importers and the handlers load only when a command needs them. */

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

export interface CommandContext extends OwnedContext {
  call: HostCall;
}

export interface OpenedPath extends CommandContext {
  imported: ImportResult;
  choice: SessionChoice;
}

type OpenedSession = OpenedPath & { id: string };
type Work<Context, Result> = (context: Context) => Result | Promise<Result>;

/** Runs `work` on the user's store. */
export function withStore<Result>(command: Command, work: Work<CommandContext, Result>): Promise<Result> {
  return withContext(Store.open(storeFolder(command.optsWithGlobals().store)), async (context) => {
    await catchUp(context);
    return work(context);
  });
}

/** Runs `work` on a log, read into a store that is removed afterwards. */
export function withImported<Result>(
  command: Command,
  path: string,
  work: Work<OpenedPath, Result>,
): Promise<Result> {
  return withContext(Store.temporary(), async (context) => {
    const imported = await importInto(context, [path]);
    const choice = { path, sessionIds: imported.sessionIds, wanted: command.optsWithGlobals().session };
    return work({ ...context, imported, choice });
  });
}

/** The same for a command that needs one session. */
export function withPath<Result>(
  command: Command,
  path: string,
  work: Work<OpenedSession, Result>,
): Promise<Result> {
  return withImported(command, path, (opened) =>
    work({ ...opened, id: oneSession(opened.store, opened.choice) }),
  );
}

/** The same for a command that covers every session of a folder or an export: one result for each. */
export function forEachSession<Result>(
  command: Command,
  path: string,
  work: Work<OpenedSession, Result>,
): Promise<Result[]> {
  return withImported(command, path, async (opened) => {
    const ids = coveredSessions(opened.store, opened.choice);
    const results: Result[] = [];
    for (const id of ids) {
      showProgress('Analysing', { done: results.length, total: ids.length });
      results.push(await work({ ...opened, id }));
      // Ctrl-C is noticed only between tasks.
      await setImmediate();
    }
    showProgress('Analysing', null);
    const others = opened.imported.sessionIds.length - ids.length;
    if (others > 0 && opened.choice.wanted === undefined)
      printNotice(
        `note: ${others} related ${others === 1 ? 'session is' : 'sessions are'} left out. Give --session ID, or the log's folder.`,
      );
    return results;
  });
}

/** A command on a file works in a store of its own, and the model is set up in the user's. */
export function copyModelSettings(command: Command, to: Store): void {
  const own = Store.open(storeFolder(command.optsWithGlobals().store));
  try {
    modelSettings.write(to, modelSettings.read(own));
  } finally {
    own.close();
  }
}

/** A table shows no summary, and a long session has thousands, so only JSON gets them. */
export function sessionsFor(
  command: Command,
  context: HostContext,
  wanted: WantedSessions,
): InspectedSession[] {
  return inspectReport({ ...wanted, texts: command.optsWithGlobals().json === true }, context).sessions;
}

/** It would stand for the working folder, and is more likely a shell variable that was not set. */
export function refuseEmptyPath(paths: string[]): void {
  if (paths.includes('')) throw new MemscopeError('bad-input', 'The path is empty.');
}

/** Imports with progress, and prints the warnings to stderr. */
export async function importInto(context: HostContext, paths: string[]): Promise<ImportResult> {
  refuseEmptyPath(paths);
  // Not through the library's handlers, which take long to load.
  const { default: importJob, importLabel } = await import('../host/jobs/import.job');
  const imported = await runToEnd(context, importJob, { paths }, importLabel(paths));
  printWarnings(imported.warnings);
  return imported;
}

/** Ctrl-C cancels the running jobs, so that the store is closed and a temporary one removed. */
export async function withContext<Result>(store: Store, work: Work<CommandContext, Result>): Promise<Result> {
  const context = createLocalContext(store, undefined, (push) => {
    if (push.name === 'job.updated') showJob(push.payload);
  });
  const call: HostCall = async (name, input) =>
    (await import('../host/local')).callLocal(context, name, input);
  const interrupt = (): void => {
    const running = context.jobs.list().filter(({ state }) => state === 'running');
    for (const { id } of running) context.jobs.cancel(id);
    if (running.length > 0) return;
    store.close();
    process.exit(130);
  };
  for (const signal of SIGNALS) process.once(signal, interrupt);
  try {
    return await work({ ...context, call });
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
