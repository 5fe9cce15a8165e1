import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';
import type { JsonObject } from '../support/json';
import { readJsonObject, writePrivateJson } from '../support/json-file';

/** Gives each store a profile of its own, outside the store. Electron allows one instance a profile. */
export function chooseProfile(storeFolder: string): void {
  const name = createHash('sha256').update(storeFolder).digest('hex').slice(0, 12);
  const folder = join(app.getPath('appData'), 'Memscope Desktop', name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  app.setPath('userData', folder);
}

export function profileFile(name: string): string {
  return join(app.getPath('userData'), name);
}

export function readPreferences(): JsonObject {
  return readJsonObject(profileFile('preferences.json'));
}

export function savePreferences(changes: JsonObject): void {
  try {
    writePrivateJson(profileFile('preferences.json'), { ...readPreferences(), ...changes });
  } catch (error) {
    // A full disk is no reason to keep a window from closing.
    console.error(error);
  }
}
