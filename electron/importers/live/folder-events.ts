import { type FSWatcher, watch } from 'node:fs';

/** The system's watches are shared with editors and build tools. Scans cover the folders past this. */
const MAX_WATCHED_FOLDERS = 2000;

/** Tells at once which entries of some folders were touched. It may miss some, as on a network drive. */
export class FolderEvents {
  private readonly watchers = new Map<string, FSWatcher>();
  private touched = new Map<string, Set<string>>();

  /** Watches these folders and no others. The first ones come first. */
  watchOnly(folders: Iterable<string>): void {
    const wanted = new Set([...new Set(folders)].slice(0, MAX_WATCHED_FOLDERS));
    for (const folder of this.watchers.keys()) if (!wanted.has(folder)) this.stop(folder);
    for (const folder of wanted) if (!this.watchers.has(folder)) this.start(folder);
  }

  /** The names that were touched since the last call, by folder. */
  take(): Map<string, Set<string>> {
    const { touched } = this;
    this.touched = new Map();
    return touched;
  }

  private start(folder: string): void {
    try {
      const watcher = watch(folder, (_, name) => {
        if (name) this.touched.set(folder, (this.touched.get(folder) ?? new Set<string>()).add(name));
      });
      this.watchers.set(
        folder,
        watcher.on('error', () => this.stop(folder)),
      );
    } catch {
      // The folder is missing, or the system has no watch left. Scans find its changes.
    }
  }

  private stop(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }
}
