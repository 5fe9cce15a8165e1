import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { MemscopeError, messageOf } from '../../shared/model/errors';
import { NOTE_FILES, NOTE_TARGETS, renderNotes } from '../../shared/model/memory';
import { type MemoryExportFormat, TRAJECTORIES_FOLDER } from '../../shared/model/procedures';
import { listJobs, readTrajectory } from '../store/memory/learn-jobs';
import { readNotes } from '../store/memory/notes';
import { listProcedures } from '../store/memory/procedures';
import type { Store } from '../store/store';
import { inertJson, inertMarkdown } from '../support/inert-text';
import { maskSecrets } from '../support/secrets';
import { procedureJson, skillMarkdown, skillName } from './procedures/formats';

type ExportedFile = [path: string, content: string];

const FILES_OF_FORMAT: Record<MemoryExportFormat, (store: Store) => ExportedFile[]> = {
  notes: (store) =>
    NOTE_TARGETS.map((target) => [
      NOTE_FILES[target],
      inertMarkdown(renderNotes(readNotes(store, target).map((note) => note.content))),
    ]),
  json: (store) => listProcedures(store).map((procedure) => [procedure.path, procedureJson(procedure)]),
  skills: (store) =>
    listProcedures(store).map((procedure) => [`${skillName(procedure)}/SKILL.md`, skillMarkdown(procedure)]),
  trajectories: (store) =>
    listJobs(store).map(({ key, trajectory: name, sessionId }) => [
      `${TRAJECTORIES_FOLDER}${name}.json`,
      inertJson({ name, sessionId, content: maskSecrets(readTrajectory(store, key)).text }, 2),
    ]),
};

export interface ExportRequest {
  folder: string;
  formats: readonly MemoryExportFormat[];
  overwrite: boolean;
}

/** Returns the files written. The folder may be an agent's own, so nothing is replaced unasked. */
export function exportMemory(store: Store, { folder, formats, overwrite }: ExportRequest): string[] {
  const files = formats
    .flatMap((format) => FILES_OF_FORMAT[format](store))
    .map(([path, content]): ExportedFile => [join(resolve(folder), path), content]);
  try {
    const clash = files.find(([path, content]) => existsSync(path) && readFileSync(path, 'utf8') !== content);
    if (clash && !overwrite) {
      throw new MemscopeError('conflict', `${clash[0]} exists and differs, so nothing was written.`);
    }
    for (const [path, content] of files) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  } catch (error) {
    if (error instanceof MemscopeError) throw error;
    throw new MemscopeError('bad-input', `Cannot export to ${folder}: ${messageOf(error)}`);
  }
  return files.map(([path]) => path);
}
