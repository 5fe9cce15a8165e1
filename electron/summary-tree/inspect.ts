import {
  MAX_TREE_CELLS,
  type NodeDetail,
  type PhraseTrace,
  type SizeBucket,
  type TreeCell,
  type ViewFrame,
  type ViewLine,
} from '../../shared/api/calls/tree';
import { MemscopeError } from '../../shared/model/errors';
import {
  childrenOf,
  endOf,
  type NodeAddress,
  PENDING_MARK,
  parentOf,
  type ViewName,
} from '../../shared/model/tree';
import { Phrase } from '../analysis/trace/phrase';
import { nodePosition, type StoredNode } from '../store/tree/rows';
import type { TreeReader } from '../store/tree/tree-reader';
import { builtNode, type Moment, momentAfterAppend, summarizerInput } from './history';
import { renderLine } from './render';
import { dueOf } from './view';

const PREVIEW_LENGTH = 160;
const MAX_TEXT_LENGTH = 200_000;
const MAX_MATCHES = 100;

function toCell({ level, index }: NodeAddress, node: StoredNode | null, phrase: Phrase | null): TreeCell {
  const text = node?.text ?? PENDING_MARK;
  return {
    level,
    index,
    state: node?.origin ?? 'pending',
    bytes: Buffer.byteLength(text),
    preview: text.slice(0, PREVIEW_LENGTH).replace(/\s+/g, ' ').toWellFormed(),
    hasPhrase: phrase && node && phrase.isIn(text),
  };
}

export function cellsIn(
  reader: TreeReader,
  moment: Moment,
  { from, to, minLevel, phrase }: { from: number; to: number; minLevel: number; phrase: string },
): TreeCell[] {
  const end = Math.min(to, moment.messages);
  if ((end - from) / 2 ** minLevel > MAX_TREE_CELLS / 2) {
    throw new MemscopeError('bad-input', 'That is too many nodes at once: ask for fewer messages or levels.');
  }
  const sought = phrase ? new Phrase(phrase) : null;
  const cells: TreeCell[] = [];
  for (let level = minLevel; 2 ** level <= moment.messages; level++) {
    const count = Math.min(Math.ceil(end / 2 ** level), moment.messages >> level);
    for (let index = from >> level; index < count; index++) {
      cells.push(toCell({ level, index }, builtNode(reader, { level, index }, moment), sought));
    }
  }
  return cells;
}

export function nodeDetail(
  reader: TreeReader,
  moment: Moment,
  address: NodeAddress,
  phrase: string,
): NodeDetail | null {
  if ((address.index + 1) * 2 ** address.level > moment.messages) return null;
  const sought = phrase ? new Phrase(phrase) : null;
  const node = builtNode(reader, address, moment);
  const message = address.level === 0 ? reader.message(address.index) : undefined;
  const input = node && summarizerInput(reader, address);
  const clip = (text: string): string => text.slice(0, MAX_TEXT_LENGTH).toWellFormed();
  return {
    node: toCell(address, node, sought),
    text: node?.text ?? null,
    children: childrenOf(address).map((child) => toCell(child, builtNode(reader, child, moment), sought)),
    message: message ? { ...message, text: clip(message.text), length: message.text.length } : null,
    input: input && { ...input, source: clip(input.source) },
  };
}

export function viewFrame(reader: TreeReader, view: ViewName, id: number): ViewFrame {
  const record = reader.appendRecord(id);
  if (!record) throw new MemscopeError('not-found', `This replay has not reached step ${id}.`);
  const moment = momentAfterAppend(reader, id);
  const builtBefore = reader.appendRecord(id - 1)?.built ?? 0;
  const batch = reader.batch(view, id);
  const merged = new Set(batch?.merged.map(nodePosition));
  const nodes = new Map<number, StoredNode | null>();
  const nodeAt = (line: NodeAddress): StoredNode | null => {
    if (!nodes.has(nodePosition(line))) nodes.set(nodePosition(line), builtNode(reader, line, moment));
    return nodes.get(nodePosition(line)) ?? null;
  };
  const changeOf = (line: NodeAddress): ViewLine['change'] => {
    if (merged.has(nodePosition(line))) return 'merged';
    if (endOf(line) > id) return 'appended';
    return (nodeAt(line)?.serial ?? -1) >= builtBefore ? 'built' : null;
  };
  const bytesOf = (lines: NodeAddress[]): number =>
    lines.reduce(
      (sum, line) => sum + Buffer.byteLength(renderLine(line, nodeAt(line)?.text ?? PENDING_MARK)) + 1,
      0,
    );

  const [previous, lines] = [reader.viewLines(view, id), reader.viewLines(view, id + 1)];
  const firstChanged = previous.findIndex((line, place) => line.level !== lines[place]?.level);
  const kept = firstChanged < 0 ? previous : previous.slice(0, firstChanged);
  return {
    ...record[view],
    lines: lines.map((line) => ({ ...toCell(line, nodeAt(line), null), change: changeOf(line) })),
    batch: batch && {
      sizeBefore: batch.sizeBefore,
      merges: batch.merged.map((parent) => ({ ...parent, due: dueOf(parent, id + 1) })),
    },
    prefix: {
      lines: kept.length,
      bytes: bytesOf(kept),
      previousLines: previous.length,
      previousBytes: bytesOf(previous),
    },
  };
}

/** Buckets are a power of two wide and aligned to it, so that a chart does not shimmer as it moves. */
export function sizeBuckets(
  reader: TreeReader,
  fromId: number,
  toId: number,
  maxBuckets: number,
): SizeBucket[] {
  const last = Math.min(toId, reader.messageCount() - 1);
  const width = 2 ** Math.ceil(Math.log2(Math.max(1, (toId - fromId + 1) / maxBuckets)));
  const buckets: SizeBucket[] = [];
  for (let fromStep = fromId - (fromId % width); fromStep <= last; fromStep += width) {
    const toStep = Math.min(last, fromStep + width - 1);
    buckets.push({ fromStep, toStep, ...reader.sizeRange(fromStep, toStep) });
  }
  return buckets;
}

/** Follows a phrase from each message that holds it up the tree, to the level at which it vanished. */
export function tracePhrase(reader: TreeReader, phrase: string): PhraseTrace {
  const sought = new Phrase(phrase);
  const ids: number[] = [];
  for (const { id, text } of reader.messageTexts())
    if (sought.isIn(text) && ids.push(id) > MAX_MATCHES) break;
  const matches = ids.slice(0, MAX_MATCHES).map((id) => {
    let address = { level: 0, index: id };
    let node = reader.node(address);
    for (; node && sought.isIn(node.text); node = reader.node(address)) address = parentOf(address);
    return { id, vanishedAt: node ? address : null, keptToLevel: address.level - 1 };
  });
  return { matches, hasMore: ids.length > MAX_MATCHES };
}
