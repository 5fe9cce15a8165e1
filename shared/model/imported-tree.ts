import type { TreeSettings } from './tree';

/** Formats whose sessions bring a summary tree of their own. Each of their steps is one message of it. */
export const TREE_FORMATS = ['optchat', 'optmem'];

/** The kind that the store gave the message at this step. Left out where it follows from the block. */
export interface TreeKindEvent {
  type: 'tree-kind';
  kind: string;
}

/** The store's nodes that end within one run of messages. A later event for a page replaces it. */
export interface TreeNodesEvent {
  type: 'tree-nodes';
  page: number;
  nodes: [level: number, index: number, text: string][];
}

/** The latest one holds. */
export interface TreeViewEvent {
  type: 'tree-view';
  /** The saved chat view, which may end before the log does; null if there is no usable one. */
  lines: [level: number, index: number][] | null;
  settings: Partial<TreeSettings>;
}
