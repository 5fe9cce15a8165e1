import { endOf } from '../../shared/model/tree';
import type { TreeNode } from './forest';
import { insertSorted } from './sorted';

/** A backlog of leaves cannot starve parents, because a parent ends before any later leaf. */
function buildsBefore(a: TreeNode, b: TreeNode): boolean {
  return endOf(a) === endOf(b) ? a.level > b.level : endOf(a) < endOf(b);
}

/** Which nodes may be built now. It is told of each change, and never scans the tree. */
export class BuildQueue {
  private readonly ready: TreeNode[] = [];
  /** Leaves that have too many unbuilt ones before them, from `nextHeld` on. */
  private held: TreeNode[] = [];
  private nextHeld = 0;
  private releasedLeaves = 0;

  constructor(private readonly leavesAtOnce: number) {}

  /** Takes unbuilt nodes, oldest first. */
  add(node: TreeNode): void {
    if (node.level === 0) {
      this.held.push(node);
      this.releaseLeaves();
    } else if (node.isReadyParent()) this.putBack(node);
  }

  built(node: TreeNode): void {
    if (node.parent) this.add(node.parent);
    if (node.level > 0) return;
    this.releasedLeaves--;
    this.releaseLeaves();
  }

  take(): TreeNode | undefined {
    return this.ready.pop();
  }

  putBack(node: TreeNode): void {
    insertSorted(this.ready, node, buildsBefore);
  }

  private releaseLeaves(): void {
    while (this.releasedLeaves < this.leavesAtOnce && this.nextHeld < this.held.length) {
      this.putBack(this.held[this.nextHeld++] as TreeNode);
      this.releasedLeaves++;
    }
    if (this.nextHeld * 2 < this.held.length) return;
    this.held = this.held.slice(this.nextHeld);
    this.nextHeld = 0;
  }
}
