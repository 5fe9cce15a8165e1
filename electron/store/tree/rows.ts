import { endOf, type NodeAddress, type NodeOrigin, type ViewName } from '../../../shared/model/tree';
import type { Queries } from '../queries';

/** What the tree needs of a database. The user's store and a replay's file both offer it. */
export interface TreeDatabase extends Queries {
  /** An `INSERT … VALUES` of one row, which may wait until something reads its table. */
  run(sql: string, ...parameters: unknown[]): void;
  write<Result>(change: () => Result): Result;
}

export interface StoredNode extends NodeAddress {
  origin: NodeOrigin;
  serial: number;
  text: string;
}

/** Enough to rebuild a summarizer's exact input from the stored views. */
export interface CallRecord {
  messages: number;
  built: number;
  oversized: string[];
}

export interface ViewStatus {
  size: number;
  open: boolean;
}

export interface AppendRecord extends Record<ViewName, ViewStatus> {
  step: number | null;
  built: number;
}

export interface BatchRecord {
  sizeBefore: number;
  lines: readonly NodeAddress[];
  merged: readonly NodeAddress[];
}

export const TREE_SPAN = 2 ** 32;
export const VIEW_SPAN = 2 ** 31;
const LEVEL_SLOTS = 32;

export function nodePosition(node: NodeAddress): number {
  return endOf(node) * LEVEL_SLOTS + node.level;
}

export function nodeAtPosition(position: number): NodeAddress {
  const level = position % LEVEL_SLOTS;
  return { level, index: (Math.floor(position / LEVEL_SLOTS) >> level) - 1 };
}

export function encodeLines(lines: readonly NodeAddress[]): Buffer {
  return Buffer.from(lines.map((line) => line.level));
}

export function decodeLines(levels: Uint8Array): NodeAddress[] {
  let start = 0;
  return Array.from(levels, (level) => {
    const line = { level, index: start >> level };
    start = endOf(line);
    return line;
  });
}
