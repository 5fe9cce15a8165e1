import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';

/** Beside the store's own files: calls, and what the version that wrote the store answered. */
export const ANSWERS_FILE = 'answers.json';

export const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );

function write(path: string, bytes: Buffer) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
}

/** A small store is mostly empty pages, so each file is kept compressed. */
export function pack(from: string, to: string) {
  for (const name of filesIn(from))
    write(join(to, `${name}.gz`), gzipSync(readFileSync(join(from, name)), { level: 9 }));
}

export function unpack(from: string, to: string) {
  for (const name of filesIn(from))
    write(join(to, name.replace(/\.gz$/, '')), gunzipSync(readFileSync(join(from, name))));
}
