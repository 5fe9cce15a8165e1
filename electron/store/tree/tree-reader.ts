import { bisect } from '../../../shared/model/bisect';
import { MemscopeError } from '../../../shared/model/errors';
import {
  type NodeAddress,
  type TreeMessage,
  type TreeSettings,
  VIEW_NAMES,
  type ViewName,
} from '../../../shared/model/tree';
import {
  type AppendRecord,
  type BatchRecord,
  type CallRecord,
  decodeLines,
  nodeAtPosition,
  nodePosition,
  type StoredNode,
  TREE_SPAN,
  type TreeDatabase,
  VIEW_SPAN,
} from './rows';
import { findTree } from './trees';

interface AppendRow {
  step: number | null;
  chat_size: number;
  chat_open: number;
  compaction_size: number;
  compaction_open: number;
  built: number;
}

/** Reads one tree as it is, or as it was after any append. */
export class TreeReader {
  readonly settings: TreeSettings;
  protected readonly base: number;

  constructor(
    protected readonly db: TreeDatabase,
    key: number,
  ) {
    const entry = findTree(db, key);
    if (!entry) throw new MemscopeError('not-found', 'This summary tree is no longer in the store.');
    this.base = key * TREE_SPAN;
    this.settings = entry.settings;
  }

  messageCount(): number {
    return (this.lastBefore('tree_appends', this.base, TREE_SPAN) ?? -1) + 1;
  }

  /** How many messages came from session steps up to and including `step`. */
  messageCountAtStep(step: number): number {
    return bisect(0, this.messageCount(), (id) => (this.appendRecord(id)?.step ?? id) > step);
  }

  message(id: number): TreeMessage | undefined {
    const sql = 'SELECT kind, text, time, step FROM tree_messages JOIN tree_appends USING (id) WHERE id = ?';
    return this.db.get(sql, this.base + id);
  }

  /** The stored bytes of the kinds and texts of some messages, run together. Null if there are none. */
  logBytes(from: number, count: number): Buffer | null {
    const sql = `SELECT CAST(group_concat(text, '') AS BLOB) FROM
      (SELECT kind || text AS text FROM tree_messages WHERE id >= ? AND id < ? ORDER BY id)`;
    return this.db.value<Buffer | null>(sql, this.base + from, this.base + from + count) ?? null;
  }

  /** Undefined if there is no such message. */
  messageEquals(id: number, kind: string, text: Buffer): boolean | undefined {
    const sql = 'SELECT kind = ? AND text = CAST(? AS TEXT) FROM tree_messages WHERE id = ?';
    const equals = this.db.value<number>(sql, kind, text, this.base + id);
    return equals === undefined ? undefined : equals === 1;
  }

  appendRecord(id: number): AppendRecord | undefined {
    const row = this.db.get<AppendRow>('SELECT * FROM tree_appends WHERE id = ?', this.base + id);
    if (!row || id < 0) return undefined;
    return {
      step: row.step,
      built: row.built,
      chat: { size: row.chat_size, open: row.chat_open === 1 },
      compaction: { size: row.compaction_size, open: row.compaction_open === 1 },
    };
  }

  node(address: NodeAddress): StoredNode | undefined {
    const sql = 'SELECT origin, serial, text FROM tree_nodes WHERE id = ?';
    const row = this.db.get<Omit<StoredNode, keyof NodeAddress>>(sql, this.base + nodePosition(address));
    return row && { level: address.level, index: address.index, ...row };
  }

  nodeText(address: NodeAddress): string | undefined {
    return this.db.value('SELECT text FROM tree_nodes WHERE id = ?', this.base + nodePosition(address));
  }

  /** In one query; null for an unbuilt node. */
  nodeTexts(addresses: readonly NodeAddress[]): (string | null)[] {
    const sql = 'SELECT text FROM json_each(?) LEFT JOIN tree_nodes ON tree_nodes.id = ? + value';
    return this.db.values(sql, JSON.stringify(addresses.map(nodePosition)), BigInt(this.base));
  }

  /** Null for a node that no summarizer of ours wrote. */
  callOf(address: NodeAddress): CallRecord | null {
    const sql = `SELECT asked_messages AS messages, asked_built AS built, ifnull(oversized, '[]') AS oversized
      FROM tree_nodes WHERE id = ? AND asked_messages IS NOT NULL`;
    return this.db.withJson<CallRecord>(['oversized'], sql, this.base + nodePosition(address))[0] ?? null;
  }

  /** The view's lines when the log held `count` messages. */
  viewLines(view: ViewName, count: number): NodeAddress[] {
    const batchId = this.batchBefore(view, count);
    const lines = batchId === null ? [] : [...(this.batch(view, batchId)?.lines ?? [])];
    for (let index = (batchId ?? -1) + 1; index < count; index++) lines.push({ level: 0, index });
    return lines;
  }

  /** What the view merged when message `id` was appended. */
  batch(view: ViewName, id: number): BatchRecord | null {
    const sql = 'SELECT * FROM tree_batches WHERE id = ?';
    const row = this.db.get<{ size_before: number; levels: Buffer; merged: string }>(
      sql,
      this.viewBase(view) + id,
    );
    if (!row) return null;
    const merged = (JSON.parse(row.merged) as number[]).map(nodeAtPosition);
    return { sizeBefore: row.size_before, lines: decodeLines(row.levels), merged };
  }

  /** The nearest message before `id` at which the view merged. */
  batchBefore(view: ViewName, id: number): number | null {
    return this.lastBefore('tree_batches', this.viewBase(view), id);
  }

  batchAfter(view: ViewName, id: number): number | null {
    const base = this.viewBase(view);
    const sql = 'SELECT id FROM tree_batches WHERE id > ? AND id < ? ORDER BY id LIMIT 1';
    const row = this.db.get<{ id: number }>(sql, base + id, base + VIEW_SPAN);
    return row ? row.id - base : null;
  }

  /** The range of both views' sizes over a run of appends. Both ids are included. */
  sizeRange(fromId: number, toId: number): Record<ViewName, { min: number; max: number }> {
    const sql = `SELECT min(chat_size) AS chatMin, max(chat_size) AS chatMax,
        min(compaction_size) AS compactionMin, max(compaction_size) AS compactionMax
      FROM tree_appends WHERE id BETWEEN ? AND ?`;
    const row = this.db.get(sql, this.base + fromId, this.base + toId) as Record<
      `${ViewName}${'Min' | 'Max'}`,
      number
    >;
    return {
      chat: { min: row.chatMin, max: row.chatMax },
      compaction: { min: row.compactionMin, max: row.compactionMax },
    };
  }

  /** Every message's text, in order. Run no other query until it ends. */
  *messageTexts(): Generator<{ id: number; text: string }> {
    const rows = this.db
      .statement<{ id: number; text: string }>(
        'SELECT id, text FROM tree_messages WHERE id >= ? AND id < ? ORDER BY id',
      )
      .iterate(this.base, this.base + TREE_SPAN);
    for (const { id, text } of rows) yield { id: id - this.base, text };
  }

  protected viewBase(view: ViewName): number {
    return this.base + VIEW_NAMES.indexOf(view) * VIEW_SPAN;
  }

  /** The last id below `end` that has a row, both counted from `base`. */
  private lastBefore(table: 'tree_appends' | 'tree_batches', base: number, end: number): number | null {
    const sql = `SELECT id FROM ${table} WHERE id >= ? AND id < ? ORDER BY id DESC LIMIT 1`;
    const id = this.db.value<number>(sql, base, base + end);
    return id === undefined ? null : id - base;
  }
}
