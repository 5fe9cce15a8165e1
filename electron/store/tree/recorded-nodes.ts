import type { TreeNodesEvent } from '../../../shared/model/imported-tree';
import type { NodeAddress } from '../../../shared/model/tree';
import type { SessionReader } from '../session-reader';
import { nodePosition } from './rows';

export type NodeTexts = (node: NodeAddress) => string | undefined;

/** The summaries that an imported store brought with it. */
export function recordedNodes(reader: SessionReader): NodeTexts {
  const pages = new Map(
    reader.events<TreeNodesEvent>(['tree-nodes']).map(({ page, nodes }) => [page, nodes]),
  );
  const texts = new Map(
    [...pages.values()].flat().map(([level, index, text]) => [nodePosition({ level, index }), text]),
  );
  return (node) => texts.get(nodePosition(node));
}
