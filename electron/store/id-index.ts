import { LRUCache } from 'lru-cache';
import type { Store } from './store';

const INITIAL_SLOTS = 256;
const EMPTY = 0;
const WARM_SESSIONS = 8;

/** A table as it stood when its last page was saved. */
interface WarmTable {
  table: Float64Array;
  count: number;
  page: number;
  bytes: Buffer;
}

/** A followed log gains a few lines at a time, and must not pay for all of its ids each time. */
const warmTables = new WeakMap<Store, LRUCache<number, WarmTable>>();

/**
 * Maps a log's own ids (uuids, call ids) to numbers, across restarts. A row for each id would cost
 * as much as parsing the log, so each write appends one page of [hash, value] doubles, and the
 * pages are read back into an open-addressed table on first use. Hashes have 53 bits: with a
 * million ids in one session, the chance that any two collide is about 1 in 18,000.
 */
export class IdIndex {
  private table: Float64Array | null = null;
  private count = 0;
  private nextPage = 0;
  private unsaved: number[] = [];

  constructor(
    private readonly store: Store,
    private readonly session: number,
    isNew = false,
  ) {
    if (isNew) this.table = new Float64Array(2 * INITIAL_SLOTS);
  }

  get(id: string): number | undefined {
    const table = this.loaded();
    const slot = slotOf(table, hashId(id));
    return table[slot] === EMPTY ? undefined : table[slot + 1];
  }

  set(id: string, value: number): void {
    const hash = hashId(id);
    this.loaded();
    // Until it is saved again the table holds what a rollback may undo.
    if (this.unsaved.length === 0) this.warm().delete(this.session);
    this.put(hash, value);
    this.unsaved.push(hash, value);
  }

  save(): void {
    if (this.unsaved.length === 0) return;
    const { store, session, count } = this;
    const bytes = Buffer.from(Float64Array.from(this.unsaved).buffer);
    const page = this.nextPage++;
    store.run('INSERT INTO id_pages (session, page, bytes) VALUES (?, ?, ?)', session, page, bytes);
    this.unsaved = [];
    this.warm().set(session, { table: this.loaded(), count, page, bytes });
  }

  private loaded(): Float64Array {
    if (this.table) return this.table;
    const warm = this.warm().get(this.session);
    if (warm) {
      // It holds unless its last page was rolled back, or another connection has written since.
      const since = this.pagesFrom(warm.page);
      if (since.length === 1 && since[0]?.equals(warm.bytes)) {
        this.count = warm.count;
        this.nextPage = warm.page + 1;
        this.table = warm.table;
        return this.table;
      }
    }
    const pages = this.pagesFrom(0);
    this.nextPage = pages.length;
    const pairs = pages.reduce((sum, page) => sum + page.length / 16, 0);
    this.table = new Float64Array(2 * Math.max(INITIAL_SLOTS, 2 ** Math.ceil(Math.log2(2 * pairs + 1))));
    for (const page of pages) this.putAll(new Float64Array(new Uint8Array(page).buffer));
    return this.table;
  }

  private pagesFrom(page: number): Buffer[] {
    const sql = 'SELECT bytes FROM id_pages WHERE session = ? AND page >= ? ORDER BY page';
    return this.store.values(sql, this.session, page);
  }

  private warm(): LRUCache<number, WarmTable> {
    const tables = warmTables.get(this.store) ?? new LRUCache<number, WarmTable>({ max: WARM_SESSIONS });
    warmTables.set(this.store, tables);
    return tables;
  }

  private putAll(pairs: Float64Array): void {
    for (let at = 0; at < pairs.length; at += 2) {
      if (pairs[at] !== EMPTY) this.put(pairs[at] as number, pairs[at + 1] as number);
    }
  }

  private put(hash: number, value: number): void {
    const table = this.table as Float64Array;
    const slot = slotOf(table, hash);
    if (table[slot] === EMPTY) this.count++;
    table[slot] = hash;
    table[slot + 1] = value;
    if (this.count > 0.7 * (table.length / 2)) {
      this.table = new Float64Array(table.length * 2);
      this.count = 0;
      this.putAll(table);
    }
  }
}

/** The index of the pair that holds `hash`, or of the empty one where it belongs. */
function slotOf(table: Float64Array, hash: number): number {
  const mask = table.length - 1;
  let slot = (hash << 1) & mask;
  while (table[slot] !== EMPTY && table[slot] !== hash) slot = (slot + 2) & mask;
  return slot;
}

/** A log's long ids come in runs: a record's is looked up, noted, and then named by the next as its parent. */
const LONG_ID = 32;
const recent = { id: '', hash: 0, idBefore: '', hashBefore: 0 };

function hashId(id: string): number {
  if (id.length < LONG_ID) return hashOf(id);
  if (id === recent.id) return recent.hash;
  if (id === recent.idBefore) return recent.hashBefore;
  recent.idBefore = recent.id;
  recent.hashBefore = recent.hash;
  recent.id = id;
  recent.hash = hashOf(id);
  return recent.hash;
}

/** Part of the store's format: two multiplicative 32-bit hashes, joined. Never `EMPTY`. */
function hashOf(id: string): number {
  let low = 0x811c9dc5;
  let high = 0x9747b28c;
  for (let at = 0; at < id.length; at++) {
    const unit = id.charCodeAt(at);
    low = Math.imul(low ^ unit, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + unit, 0x85ebca6b);
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}
