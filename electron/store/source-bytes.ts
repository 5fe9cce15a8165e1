import { crc32 } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { groupedBy } from '../support/lists';
import type { Store } from './store';

/** Reading any byte of a part loads all of it, so parts stay small. */
const PART_BYTES = 256 * 1024;
/** Shorter payloads are not worth a look-up. */
export const SHARED_PAYLOAD_BYTES = 16 * 1024;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

export interface Span {
  offset: number;
  length: number;
}

/** A stretch of a log. */
export interface SourceBytes {
  /** Where `bytes` start in the log. */
  start: number;
  bytes: Buffer;
}

/**
 * Appends `bytes` to a source at `start`. `records` are long JSON values in them, by their offset in
 * the source: a long string inside one is stored once, however often it recurs in any source.
 */
export function appendSourceBytes(
  store: Store,
  source: number,
  start: number,
  bytes: Buffer,
  records: Span[],
): void {
  const addPart = (at: number, blob: number): void => {
    store.run('INSERT INTO source_parts (source, start, blob) VALUES (?, ?, ?)', source, start + at, blob);
  };
  let written = 0;
  const addPlainUpTo = (end: number): void => {
    while (written < end) {
      const next = Math.min(end, written + PART_BYTES);
      addPart(written, insertBlob(store, bytes.subarray(written, next), null));
      written = next;
    }
  };
  for (const record of records) {
    const from = record.offset - start;
    for (const payload of longStrings(bytes, from, from + record.length)) {
      addPlainUpTo(payload.offset);
      written = payload.offset + payload.length;
      addPart(payload.offset, sharedBlob(store, bytes.subarray(payload.offset, written)));
    }
  }
  addPlainUpTo(bytes.length);
}

export function readSourceBytes(store: Store, source: number, offset: number, length: number): Buffer {
  return readParts(store, source, { offset, length }, blobBytes);
}

/** Leaves the cache alone, which would else fill with every line that a followed log gains. */
export function sourceHolds(store: Store, source: number, offset: number, bytes: Buffer): boolean {
  return bytes.equals(readParts(store, source, { offset, length: bytes.length }, loadBlob));
}

function readParts(store: Store, source: number, { offset, length }: Span, read: typeof loadBlob): Buffer {
  const slices = partsOf(store, source, { offset, length }).map(({ start, blob }) =>
    read(store, blob).subarray(Math.max(0, offset - start), offset + length - start),
  );
  return slices.length === 1 ? (slices[0] as Buffer) : Buffer.concat(slices);
}

function partsOf(store: Store, source: number, { offset, length }: Span): { start: number; blob: number }[] {
  const sql = `SELECT start, blob FROM source_parts WHERE source = @source AND start < @end AND start >=
      (SELECT max(start) FROM source_parts WHERE source = @source AND start <= @offset) ORDER BY start`;
  return store.all(sql, { source, offset, end: offset + length });
}

/** Reads a source's records, with no query while they lie in the part that it read last. */
export class SourceCursor {
  private start = 0;
  private bytes: Buffer = Buffer.alloc(0);

  constructor(
    private readonly store: Store,
    private readonly source: number,
  ) {}

  read(offset: number, length: number): Buffer {
    if (offset < this.start || offset >= this.start + this.bytes.length) this.moveTo(offset);
    const from = offset - this.start;
    if (from + length <= this.bytes.length) return this.bytes.subarray(from, from + length);
    return readSourceBytes(this.store, this.source, offset, length);
  }

  private moveTo(offset: number): void {
    const [part] = partsOf(this.store, this.source, { offset, length: 1 });
    if (!part) return;
    this.start = part.start;
    this.bytes = blobBytes(this.store, part.blob);
  }
}

/** Deletes a source with its sessions, and the blobs that no other source shares. */
export function deleteSource(store: Store, source: number): void {
  store.write(() => {
    const blobs = store.values<number>('SELECT DISTINCT blob FROM source_parts WHERE source = ?', source);
    store.run('DELETE FROM sources WHERE key = ?', source);
    for (const blob of blobs) deleteIfUnused(store, blob);
  });
}

/**
 * Lets `change` overwrite the bytes of each part that a span reaches into. The part
 * gets a new blob, since the old one may be shared, or cached by another connection. Call inside a write.
 */
export function rewriteParts<Change extends Span>(
  store: Store,
  source: number,
  spans: Change[],
  change: (bytes: Buffer, start: number, span: Change) => void,
): void {
  const reached = spans.flatMap((span) => partsOf(store, source, span).map((part) => ({ ...part, span })));
  for (const [start, parts] of groupedBy(reached, (part) => part.start)) {
    const blob = parts[0]?.blob as number;
    const bytes = loadBlob(store, blob);
    for (const { span } of parts) change(bytes, start, span);
    const sql = 'UPDATE source_parts SET blob = ? WHERE source = ? AND start = ?';
    store.run(sql, insertBlob(store, bytes, null), source, start);
    deleteIfUnused(store, blob);
  }
}

function deleteIfUnused(store: Store, blob: number): void {
  const sql =
    'DELETE FROM blobs WHERE key = @blob AND NOT EXISTS (SELECT 1 FROM source_parts WHERE blob = @blob)';
  store.run(sql, { blob });
}

function* longStrings(bytes: Buffer, from: number, to: number): Generator<Span> {
  let open = bytes.indexOf(QUOTE, from);
  while (open !== -1 && to - open > SHARED_PAYLOAD_BYTES) {
    const close = closingQuote(bytes, open);
    if (close === -1 || close >= to) return;
    if (close - open > SHARED_PAYLOAD_BYTES) yield { offset: open + 1, length: close - open - 1 };
    open = bytes.indexOf(QUOTE, close + 1);
  }
}

/** The quote that ends the JSON string opened at `open`, or -1. */
export function closingQuote(bytes: Buffer, open: number): number {
  for (let at = bytes.indexOf(QUOTE, open + 1); at !== -1; at = bytes.indexOf(QUOTE, at + 1)) {
    let before = at - 1;
    while (bytes[before] === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return -1;
}

/** The checksum only finds candidates; the bytes themselves decide. */
function sharedBlob(store: Store, payload: Buffer): number {
  const checksum = crc32(payload) + (payload.length % 2 ** 20) * 2 ** 32;
  const candidates = store.values<number>('SELECT key FROM blobs WHERE checksum = ? LIMIT 4', checksum);
  return (
    candidates.find((key) => blobBytes(store, key).equals(payload)) ?? insertBlob(store, payload, checksum)
  );
}

function insertBlob(store: Store, bytes: Buffer, checksum: number | null): number {
  const key = store.insert('INSERT INTO blobs (checksum, bytes) VALUES (?, ?)', checksum, bytes);
  // A rolled-back write may have cached other bytes under this key.
  recentBlobs(store).delete(key);
  return key;
}

const CACHED_BYTES = 32 * 1024 * 1024;
const caches = new WeakMap<Store, LRUCache<number, Buffer>>();

function recentBlobs(store: Store): LRUCache<number, Buffer> {
  const cache = caches.get(store) ?? new LRUCache<number, Buffer>({ maxSize: CACHED_BYTES });
  caches.set(store, cache);
  return cache;
}

function blobBytes(store: Store, key: number): Buffer {
  const cache = recentBlobs(store);
  const cached = cache.get(key);
  if (cached) return cached;
  const bytes = loadBlob(store, key);
  // A blob larger than the cache is still kept, alone: it is read piece by piece.
  cache.set(key, bytes, { size: Math.min(bytes.length + 1, CACHED_BYTES) });
  return bytes;
}

function loadBlob(store: Store, key: number): Buffer {
  return store.value('SELECT bytes FROM blobs WHERE key = ?', key) as Buffer;
}
