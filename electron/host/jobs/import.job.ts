import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import type { ImportResult } from '../../../shared/api/calls/library';
import { MemscopeError } from '../../../shared/model/errors';
import { importPaths } from '../../importers/import-paths';
import { followPaths } from '../../store/live';
import type { JobDefinition } from '../context';

export default {
  kind: 'import',
  async run({ paths, uploadFolder, leavesDeleted }, { store, signal, report }) {
    if (uploadFolder !== undefined && !isUploadFolder(uploadFolder)) {
      throw new MemscopeError('refused', `${uploadFolder} is not a folder of uploads.`);
    }
    try {
      const startedAt = Date.now();
      const result = await importPaths(store, paths, { signal, report, uploadFolder, leavesDeleted });
      const failed = new Set(result.failures.map(({ path }) => path));
      const opened = paths.map((path) => resolve(path)).filter((path) => !failed.has(path));
      if (!uploadFolder) followPaths(store, opened, startedAt);
      return result;
    } finally {
      if (uploadFolder) rmSync(uploadFolder, { recursive: true, force: true });
    }
  },
} satisfies JobDefinition<{ paths: string[]; uploadFolder?: string; leavesDeleted?: boolean }, ImportResult>;

export function importLabel(paths: string[]): string {
  return `Importing ${paths.length === 1 ? basename(paths[0] as string) : `${paths.length} files`}`;
}

/** The folder is about to be removed, so it has to be one that the server made. */
function isUploadFolder(folder: string): boolean {
  const path = resolve(folder);
  return dirname(path) === resolve(tmpdir()) && basename(path).startsWith('memscope-upload-');
}
