import type { FoundFolder } from '../../shared/api/calls/library';
import type { Machine } from '../support/machine';
import { findLogs } from './pipeline/find-logs';
import { IMPORTERS } from './registry';

/** The agents' usual places that exist on this machine and hold something. No log is opened. */
export function discoverFolders(machine: Machine): FoundFolder[] {
  const folders = new Map<string, FoundFolder>();
  for (const { agent, usualPaths } of IMPORTERS) {
    for (const path of usualPaths?.(machine) ?? []) {
      const folder = { agent, path, files: 0, bytes: 0, lastModifiedAt: 0 };
      for (const log of findLogs(path)) {
        folder.files++;
        folder.bytes += log.bytes;
        folder.lastModifiedAt = Math.max(folder.lastModifiedAt, log.modifiedAt);
      }
      if (folder.files > 0 && !folders.has(path)) folders.set(path, folder);
    }
  }
  return [...folders.values()].sort((a, b) => b.lastModifiedAt - a.lastModifiedAt);
}
