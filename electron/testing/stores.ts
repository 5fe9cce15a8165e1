import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { blockText } from '../../shared/model/content';
import { asSent, windowBlocks } from '../analysis/window';
import { importPaths } from '../importers/import-paths';
import { SessionReader } from '../store/session-reader';
import { STORE_FILE, Store } from '../store/store';

const SAMPLES = fileURLToPath(new URL('../../../shared/samples', import.meta.url));

/** Real logs lie beside the checkout, not in it: `describe.skipIf(!hasSamples)`. */
export const hasSamples = existsSync(SAMPLES);

export function samplePath(name: string) {
  return join(SAMPLES, name);
}

/** Removed when the test ends. */
export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'memscope-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

let emptyStore: Buffer | undefined;

/** Copying a store is several times faster than running the migrations. */
function emptyStoreBytes() {
  if (emptyStore) return emptyStore;
  const folder = tempFolder();
  Store.open(folder).close();
  emptyStore = readFileSync(join(folder, STORE_FILE));
  return emptyStore;
}

/** Closed and removed when the test ends. */
export function tempStore() {
  const folder = tempFolder();
  writeFileSync(join(folder, STORE_FILE), emptyStoreBytes(), { mode: 0o600 });
  const store = Store.open(folder);
  store.db.pragma('synchronous = OFF');
  onTestFinished(() => store.close());
  return store;
}

export function tempFile(content: string | Buffer, name = 'log.jsonl', folder = tempFolder()) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export function jsonLines(records: unknown[]) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

/** `reader` and `session` are those of the file's own session. */
export async function importPath(path: string, store = tempStore()) {
  const result = await importPaths(store, [path]);
  const reader = new SessionReader(store, result.sessionIds[0]);
  return { ...result, store, path, reader, session: reader.session };
}

export function importText(content: string | Buffer, store = tempStore()) {
  return importPath(tempFile(content), store);
}

export function importRecords(records: unknown[], store = tempStore()) {
  return importText(jsonLines(records), store);
}

export function importSample(name: string, store = tempStore()) {
  return importPath(samplePath(name), store);
}

/** The window after `step`, with whole texts and calibrated tokens. */
export function* windowMessages(reader: SessionReader, step: number) {
  const { scale } = reader.sizeAt(step);
  for (const { readText, ...block } of asSent(reader, step, windowBlocks(reader, reader.window(step))))
    yield { ...block, text: readText(), tokens: Math.round(block.tokens * scale) };
}

/** The window after a step (by default the last) as `kind: text` lines. */
export function windowLines(reader: SessionReader, step = reader.session.steps - 1) {
  return Array.from(windowMessages(reader, step), (block) => `${block.kind}: ${blockText(block)}`);
}
