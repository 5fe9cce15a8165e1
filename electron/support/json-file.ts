import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { asObject, type JsonObject, parseJson } from './json';

/** A small file of settings. One that is missing or damaged reads as empty. */
export function readJsonObject(file: string): JsonObject {
  try {
    return asObject(parseJson(readFileSync(file, 'utf8')));
  } catch {
    return {};
  }
}

/** Replaces the file in one step, with one that only the user can read. */
export function writePrivateJson(file: string, value: unknown): void {
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
