import { MAX_TREE_LEVEL, type NodeAddress, type TreeSettings } from '../../../shared/model/tree';

export interface Place {
  file: string;
  line: number | null;
}

export interface StoreMessage {
  kind: string;
  text: string;
  date: string | null;
}

export interface StoreNode extends NodeAddress, Place {
  text: string;
}

/** An OptChat or OptMem store as its files have it. The messages are in order; the rest is unchecked. */
export interface StoreContents {
  name: string;
  messages: StoreMessage[];
  /** In the order of writing. */
  nodes: StoreNode[];
  view: { file: string; lines: unknown } | null;
  settings: Partial<TreeSettings>;
  warnings: (Place & { message: string })[];
}

export function asAddress(level: unknown, index: unknown): NodeAddress | null {
  const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;
  if (!isCount(level) || !isCount(index) || (index + 1) * 2 ** level > 2 ** MAX_TREE_LEVEL) return null;
  return { level, index };
}
