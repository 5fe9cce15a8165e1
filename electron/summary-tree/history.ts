import type { NodeDetail } from '../../shared/api/calls/tree';
import { childrenOf, endOf, type NodeAddress, PENDING_MARK, type ViewName } from '../../shared/model/tree';
import type { StoredNode } from '../store/tree/rows';
import type { TreeReader } from '../store/tree/tree-reader';
import { contextBoundary, leafSource, parentSource } from './node-summarizer';
import { renderView } from './render';

/** A point in a tree's past: how many messages it held, and how many nodes had been built. */
export interface Moment {
  messages: number;
  built: number;
}

/** Straight after the append of message `id`, before its builds. */
export function momentAfterAppend(reader: TreeReader, id: number): Moment {
  return { messages: id + 1, built: reader.appendRecord(id)?.built ?? 0 };
}

/** The last moment at which the log held this many messages, with the builds that came by then. */
export function momentAfterBuilds(reader: TreeReader, messages: number): Moment {
  return { messages, built: reader.appendRecord(messages)?.built ?? Number.MAX_SAFE_INTEGER };
}

export function builtNode(reader: TreeReader, address: NodeAddress, moment: Moment): StoredNode | null {
  const node = reader.node(address);
  return node && node.serial < moment.built ? node : null;
}

export function renderAt(reader: TreeReader, view: ViewName, moment: Moment, upTo = moment.messages): string {
  const lines = reader.viewLines(view, moment.messages).filter((line) => endOf(line) <= upTo);
  return renderView(lines, (line) => builtNode(reader, line, moment)?.text ?? PENDING_MARK);
}

/** Rebuilt from the stored views, since storing it would take gigabytes. Null if we made no call. */
export function summarizerInput(reader: TreeReader, node: NodeAddress): NodeDetail['input'] {
  const call = reader.callOf(node);
  if (!call) return null;
  const [left, right] = childrenOf(node).map((child) => reader.node(child)?.text);
  const message = node.level === 0 ? reader.message(node.index) : undefined;
  return {
    source: message ? leafSource(message) : parentSource(left ?? '', right ?? ''),
    context: renderAt(reader, 'compaction', call, contextBoundary(node)),
    oversized: call.oversized,
    askedAtMessages: call.messages,
  };
}
