import { dirname, join } from 'node:path';
import { app, type BrowserWindow, dialog, type OpenDialogOptions } from 'electron';
import type { Host } from '../host/host';
import { asString } from '../support/json';
import { refuseToReplaceLog, saveFiles } from '../support/save-files';
import { readPreferences, savePreferences } from './profile';

/** Without a `defaultPath`, Electron starts every dialog in Downloads, so the last folder is kept as `preference`. */
export async function askForPaths(
  window: BrowserWindow,
  preference: string,
  options: OpenDialogOptions,
): Promise<string[]> {
  const defaultPath = asString(readPreferences()[preference]) ?? app.getPath('home');
  const { canceled, filePaths } = await dialog.showOpenDialog(window, { ...options, defaultPath });
  if (canceled || !filePaths[0]) return [];
  savePreferences({ [preference]: dirname(filePaths[0]) });
  return filePaths;
}

export function pickPaths(window: BrowserWindow, pick: 'files' | 'folder'): Promise<string[]> {
  return askForPaths(window, 'openFolder', {
    title: pick === 'files' ? 'Open agent logs' : 'Choose a folder',
    // Agents keep their logs in dot folders, and formats are told by content, so nothing is filtered.
    properties: [pick === 'files' ? 'openFile' : 'openDirectory', 'multiSelections', 'showHiddenFiles'],
  });
}

/** Returns the path once the file is written, or null if the person dismissed the dialog. */
export async function saveAs(
  window: BrowserWindow,
  host: Host,
  { filename, bytes }: { filename: string; bytes: Uint8Array },
): Promise<string | null> {
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    defaultPath: join(asString(readPreferences().saveFolder) ?? app.getPath('downloads'), filename),
    // macOS and Windows always ask before they replace a file. Linux has to be told to.
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  if (canceled) return null;
  const logs = (await host.call('library.sessions', {})).flatMap(({ path }) => path ?? []);
  refuseToReplaceLog(filePath, logs);
  saveFiles([[filePath, bytes]], { overwrite: true });
  savePreferences({ saveFolder: dirname(filePath) });
  return filePath;
}
