import { endOf, type NodeAddress, parentOf } from '../../shared/model/tree';
import { nodePosition } from '../store/tree/rows';
import type { TreeReader } from '../store/tree/tree-reader';

/**
 * A node in memory. Once built it points only upwards, so whatever lies under both views is
 * garbage: memory follows the size of the views, not of the log.
 */
export class TreeNode implements NodeAddress {
  /** Null until it is built. */
  text: string | null = null;
  bytes = 0;
  serial = Number.POSITIVE_INFINITY;
  parent: TreeNode | null = null;
  /** Held only until it is built. */
  children: [TreeNode, TreeNode] | null = null;

  constructor(
    readonly level: number,
    readonly index: number,
  ) {}

  fill(text: string, serial: number): void {
    this.text = text;
    this.bytes = Buffer.byteLength(text);
    this.serial = serial;
    this.children = null;
  }

  /** Is this an unbuilt parent of two built children? */
  isReadyParent(): boolean {
    return this.children !== null && this.children[0].text !== null && this.children[1].text !== null;
  }
}

const newNode = ({ level, index }: NodeAddress): TreeNode => new TreeNode(level, index);

/** The complete subtrees over a log: one root for each bit that is set in its length. */
export class Forest {
  private readonly roots: TreeNode[] = [];

  /** Adds a node at the right edge, and every parent that it completes. By default they start unbuilt. */
  add(address: NodeAddress, nodeAt = newNode): TreeNode {
    const node = nodeAt(address);
    let right = node;
    while (right.index % 2 === 1) {
      const left = this.roots.pop() as TreeNode;
      const parent = nodeAt(parentOf(right));
      if (parent.text === null) parent.children = [left, right];
      left.parent = parent;
      right.parent = parent;
      right = parent;
    }
    this.roots.push(right);
    return node;
  }
}

export interface LoadedForest {
  forest: Forest;
  /** The nodes of each list of lines that was asked for. */
  views: TreeNode[][];
  /** Oldest first. */
  unbuilt: TreeNode[];
  built: number;
}

/** Loads only the views' lines and what is above them: all that lies below a line is built. */
export function loadForest(
  reader: TreeReader,
  views: NodeAddress[][],
  builtAtLastAppend: number,
): LoadedForest {
  const nodes = new Map<number, TreeNode>();
  let built = builtAtLastAppend;
  const nodeAt = (address: NodeAddress): TreeNode => {
    let node = nodes.get(nodePosition(address));
    if (node) return node;
    node = newNode(address);
    nodes.set(nodePosition(address), node);
    const stored = reader.node(address);
    if (stored) {
      node.fill(stored.text, stored.serial);
      built = Math.max(built, stored.serial + 1);
    }
    return node;
  };
  let forest = new Forest();
  const loaded = views.map((lines) => {
    forest = new Forest();
    return lines.map((line) => forest.add(line, nodeAt));
  });
  const unbuilt = [...nodes.values()]
    .filter((node) => node.text === null)
    .sort((a, b) => endOf(a) - endOf(b));
  return { forest, views: loaded, unbuilt, built };
}
