import { dirname, join } from 'node:path';
import { ForeignDatabase } from '../store/foreign/database';
import { isOpencodeDatabase, readSessions } from '../store/foreign/opencode';
import { asString, parseJson } from '../support/json';
import type { Machine } from '../support/machine';
import { type FoundLog, findLogs, statOf } from './pipeline/find-logs';
import { LogFile } from './reading/log-file';
import { smallText } from './reading/small-file';
import { importerOf } from './registry';

/** Finds a project's logs among all that its user's agents keep, without importing the others. */

/** The working folders of a log's sessions. */
type FolderReader = (log: FoundLog) => string[] | Promise<string[]>;

const FOLDER_READERS: Record<string, FolderReader> = {
  'claude-code': firstCwd,
  codex: firstCwd,
  pi: firstCwd,
  'gemini-cli': geminiRoot,
  opencode: opencodeFolders,
};
/** A long first prompt can come before the folder. */
const LOOK_BYTES = [16 * 1024, 4 * 1024 * 1024];
/** Inside a JSON string the quotes would be escaped. */
const CWD_FIELD = /"cwd": ?("(?:[^"\\]|\\.){1,4096}")/;

export class ProjectLogs {
  private readonly known = new Map<string, { modifiedAt: number; folders: string[] }>();

  constructor(
    private readonly machine: Machine,
    private readonly isWanted: (folder: string) => boolean,
  ) {}

  /** The one that was last written comes first. A log that cannot be read is passed over. */
  async *latestFirst(signal: AbortSignal): AsyncGenerator<string> {
    const logs = Object.entries(FOLDER_READERS).flatMap(([format, readFolders]) =>
      (importerOf(format)?.usualPaths?.(this.machine) ?? [])
        .flatMap((path) => findLogs(path))
        .map((log) => ({ log: { ...log, modifiedAt: lastWrite(log) }, readFolders })),
    );
    for (const { log, readFolders } of logs.sort((a, b) => b.log.modifiedAt - a.log.modifiedAt)) {
      signal.throwIfAborted();
      if ((await this.foldersOf(log, readFolders)).some(this.isWanted)) yield log.path;
    }
  }

  private async foldersOf(log: FoundLog, readFolders: FolderReader): Promise<string[]> {
    const { path, modifiedAt } = log;
    const known = this.known.get(path);
    if (known?.modifiedAt === modifiedAt) return known.folders;
    try {
      const folders = await readFolders(log);
      this.known.set(path, { modifiedAt, folders });
      return folders;
    } catch {
      return [];
    }
  }
}

/** A database's own file changes only at a checkpoint. */
function lastWrite({ path, modifiedAt, extractor }: FoundLog): number {
  return Math.max(modifiedAt, ...(extractor?.signs(path) ?? []).map((sign) => statOf(sign)?.mtimeMs ?? 0));
}

async function firstCwd({ path, bytes }: FoundLog): Promise<string[]> {
  const log = await LogFile.open(path, bytes, path);
  try {
    for (const length of LOOK_BYTES) {
      const quoted = CWD_FIELD.exec((await log.read(0, length)).toString())?.[1];
      const folder = quoted && asString(parseJson(quoted));
      if (folder) return [folder];
    }
    return [];
  } finally {
    await log.close();
  }
}

function geminiRoot({ path }: FoundLog): string[] {
  const chats = /^.*[\\/]chats(?=[\\/])/.exec(path)?.[0];
  const root = chats && smallText(join(dirname(chats), '.project_root'))?.trim();
  return root ? [root] : [];
}

function opencodeFolders({ path }: FoundLog): string[] {
  if (!isOpencodeDatabase(path)) return [];
  const database = new ForeignDatabase(path);
  try {
    const sessions = [...readSessions(database, 1), ...readSessions(database, 2)];
    return [...new Set(sessions.flatMap(({ directory }) => asString(directory) ?? []))];
  } finally {
    database.close();
  }
}
