import { TREE_FORMATS } from '../../../shared/model/imported-tree';
import type { TreeTrace } from '../../../shared/model/trace';
import { MAX_TREE_LEVEL, type NodeAddress, nameOf, parentOf } from '../../../shared/model/tree';
import type { SessionReader } from '../../store/session-reader';
import { type NodeTexts, recordedNodes } from '../../store/tree/recorded-nodes';
import { TreeReader } from '../../store/tree/tree-reader';
import { findSessionTree } from '../../store/tree/trees';
import type { Phrase } from './phrase';

const MAX_MESSAGES = 8;

/** For a session that has a summary tree: how far up the phrase got from the first steps that hold it. */
export function traceInSessionTree(reader: SessionReader, phrase: Phrase, steps: number[]): TreeTrace[] {
  if (TREE_FORMATS.includes(reader.session.format)) {
    // Its tree is laid out only for the Tree tab, but its summaries are there from the start.
    const nodes = recordedNodes(reader);
    return steps.slice(0, MAX_MESSAGES).map((step) => climb(nodes, phrase, step, step));
  }
  const entry = findSessionTree(reader.store, reader.session.id);
  if (!entry) return [];
  const tree = new TreeReader(reader.store, entry.key);
  const traces: TreeTrace[] = [];
  for (const step of steps) {
    if (traces.length >= MAX_MESSAGES) break;
    const end = tree.messageCountAtStep(step);
    for (let id = tree.messageCountAtStep(step - 1); id < end; id++) {
      if (phrase.isIn(tree.message(id)?.text ?? '')) traces.push(traceUpwards(tree, phrase, id));
    }
  }
  return traces;
}

/** Follows a message's line up through the summaries above it. */
function traceUpwards(tree: TreeReader, phrase: Phrase, message: number): TreeTrace {
  return climb((node) => tree.node(node)?.text, phrase, message, tree.message(message)?.step ?? null);
}

function climb(textOf: NodeTexts, phrase: Phrase, message: number, step: number | null): TreeTrace {
  const trace: TreeTrace = { message, step, lastHeldBy: null, vanishedAt: null };
  let address: NodeAddress = { level: 0, index: message };
  for (; address.level <= MAX_TREE_LEVEL; address = parentOf(address)) {
    const text = textOf(address);
    if (text === undefined) break;
    if (!phrase.isIn(text)) return { ...trace, vanishedAt: { level: address.level, node: nameOf(address) } };
    trace.lastHeldBy = nameOf(address);
  }
  return trace;
}
