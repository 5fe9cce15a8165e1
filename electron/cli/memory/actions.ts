import { randomUUID } from 'node:crypto';
import { basename, resolve } from 'node:path';
import type { Command } from 'commander';
import type { InputOf } from '../../../shared/api/contract';
import { MemscopeError } from '../../../shared/model/errors';
import { AUTHOR_LABELS, flushSummary, type NoteTarget, targetOfFile } from '../../../shared/model/memory';
import { decodeNotesFile } from '../../../shared/model/notes-file';
import { resultOf } from '../../host/local-context';
import { oneSession } from '../../importers/choose-session';
import { readLimited } from '../../memory/text-file';
import { printResult } from '../output';
import { suggestForce } from '../output-file';
import { importInto, withStore } from '../run';
import { learnReport, listReport, procedureFields, procedureList, procedureReport } from './report';

const EVERY_PROCEDURE = 100_000;
const MAX_NOTES_FILE_BYTES = 512 * 1024;

interface Source {
  path?: string;
  session?: string;
}

export function learn(
  command: Command,
  given: Source & { requestId?: string; name?: string },
): Promise<void> {
  const { path, session, name, requestId = randomUUID().slice(0, 8) } = given;
  if ([path, session, given.requestId].every((value) => value === undefined)) {
    throw new MemscopeError('bad-input', 'Give a file, a --session, or the --request-id of a job to resume.');
  }
  return withStore(command, async (context) => {
    const input = { requestId, session, name, path: path && resolve(path) };
    const job = await context.call('memory.learn', input);
    if ((await context.jobs.settled(job)).state === 'cancelled') {
      console.error(`To resume: memscope memory learn --request-id ${requestId}`);
    }
    const result = await resultOf(context, job);
    const procedures = result.procedures.map(procedureFields);
    printResult(command, { ...result, procedures }, () => learnReport(result));
  });
}

export function search(command: Command, query: string, limit: number): Promise<void> {
  if (!query.trim()) throw new MemscopeError('bad-input', 'Give some words to search for.');
  return withStore(command, async ({ call }) => {
    const { procedures, total } = await call('memory.procedures', { query, limit });
    const none = total > 0 ? 'No procedure matches.' : 'There are no procedures yet: try "memory learn".';
    printResult(
      command,
      { procedures: procedures.map(procedureFields) },
      () => procedureList(procedures) || none,
    );
  });
}

export function list(command: Command): Promise<void> {
  return withStore(command, async ({ call }) => {
    const notes = await call('memory.notes', {});
    const { procedures } = await call('memory.procedures', { limit: EVERY_PROCEDURE });
    const jobs = await call('memory.learnJobs', {});
    const json = {
      notes,
      procedures: procedures.map(procedureFields),
      jobs: jobs.map((job) => ({ ...job, startedAt: new Date(job.startedAt).toISOString() })),
    };
    printResult(command, json, () => listReport(notes, procedures, jobs));
  });
}

export function show(command: Command, filename: string): Promise<void> {
  return withStore(command, async ({ call }) => {
    const procedure = await call('memory.procedure', { filename });
    printResult(command, procedureFields(procedure), () => procedureReport(procedure));
  });
}

export function flush(command: Command, { path, session, step }: Source & { step?: number }): Promise<void> {
  return withStore(command, async (context) => {
    const id = path
      ? oneSession(context.store, { ...(await importInto(context, [path])), path, wanted: session })
      : session;
    if (id === undefined) throw new MemscopeError('bad-input', 'Give a log, or a --session in the store.');
    const { type: _, ...done } = await resultOf(context, await context.call('memory.flush', { id, step }));
    printResult(command, done, () => `Flush (${AUTHOR_LABELS[done.method]}): ${flushSummary(done)}.`);
  });
}

export function importFile(command: Command, file: string, given: NoteTarget | undefined): Promise<void> {
  const target = given ?? targetOfFile(basename(file));
  if (!target)
    throw new MemscopeError('bad-input', `${file} is neither MEMORY.md nor USER.md: give a --target.`);
  const text = decodeNotesFile(readLimited(file, MAX_NOTES_FILE_BYTES), file);
  return withStore(command, async ({ call }) => {
    const added = await call('memory.importNotes', { target, text });
    printResult(command, { target, added }, () => `New entries: ${added}.`);
  });
}

export function exportTo(command: Command, request: InputOf<'memory.export'>): Promise<void> {
  return withStore(command, async ({ call }) => {
    const files = await call('memory.export', request).catch(suggestForce);
    printResult(command, { files }, () => files.join('\n') || 'There is nothing to export.');
  });
}
