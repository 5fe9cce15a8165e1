import { endOf, type Measure, type NodeAddress, PENDING_MARK, startOf } from '../../shared/model/tree';
import type { BatchRecord } from '../store/tree/rows';
import type { TreeNode } from './forest';
import { emptyViewSize, lineSize, renderView } from './render';
import { insertSorted } from './sorted';

export interface ViewLimits {
  high: number;
  low: number;
  measure: Measure;
}

interface Pair {
  parent: TreeNode;
  due: number;
  /** What the two lines add to the view's size. */
  size: number;
}

/** How long ago a pair ended, in widths of one of its lines, when the log holds `count` messages. */
export function dueOf(parent: NodeAddress, count: number): number {
  return (count - (endOf(parent) - 1)) / (1 << (parent.level - 1));
}

function mergesBefore(a: Pair, b: Pair): boolean {
  return a.due === b.due ? startOf(a.parent) < startOf(b.parent) : a.due > b.due;
}

/** A cut through the tree: it gains leaves at its end, and merges siblings in batches. */
export class View {
  size: number;

  constructor(
    readonly limits: ViewLimits,
    public lines: TreeNode[],
    public open: boolean,
  ) {
    this.size = lines.reduce((sum, line) => sum + this.sizeOf(line), emptyViewSize(limits.measure));
  }

  /** Returns what merged, if anything did. */
  append(leaf: TreeNode, forceBatch: boolean): BatchRecord | null {
    this.lines.push(leaf);
    this.size += this.sizeOf(leaf);
    if (forceBatch || this.isAboveHigh()) this.open = true;
    if (!this.open) return null;
    const sizeBefore = this.size;
    const merged = this.mergeWhile(() => this.isAboveLow());
    this.open = this.isAboveLow();
    return merged.length > 0 ? { sizeBefore, lines: this.lines, merged } : null;
  }

  /** An unbuilt leaf is always a line, and was counted as the pending mark until now. */
  leafBuilt(leaf: TreeNode): void {
    this.size += this.sizeOf(leaf) - this.pendingSize(leaf);
  }

  textOf(line: TreeNode): string {
    return line.text ?? PENDING_MARK;
  }

  render(): string {
    return renderView(this.lines, (line) => this.textOf(line));
  }

  /** Merges the most due pair for as long as `wanted` holds, and returns the parents merged in. */
  mergeWhile(wanted: () => boolean): TreeNode[] {
    const count = this.lines.length > 0 ? endOf(this.lines.at(-1) as TreeNode) : 0;
    // The log does not grow during a batch, so a pair's dueness is fixed and one sorted list serves.
    const pairs: Pair[] = [];
    const halves = new Map<TreeNode, number>();
    const offer = (line: TreeNode): void => {
      const { parent } = line;
      if (parent === null || parent.text === null) return;
      const half = halves.get(parent);
      if (half === undefined) halves.set(parent, this.sizeOf(line));
      else
        insertSorted(
          pairs,
          { parent, due: dueOf(parent, count), size: half + this.sizeOf(line) },
          mergesBefore,
        );
    };
    for (let at = this.lines.length - 1; at >= 0; at--) offer(this.lines[at] as TreeNode);

    const merged = new Set<TreeNode>();
    while (pairs.length > 0 && wanted()) {
      const { parent, size } = pairs.pop() as Pair;
      merged.add(parent);
      this.size += this.sizeOf(parent) - size;
      offer(parent);
    }
    if (merged.size > 0) this.lines = this.linesAfter(merged);
    return [...merged];
  }

  protected isAboveHigh(): boolean {
    return this.size > this.limits.high;
  }

  protected isAboveLow(): boolean {
    return this.size > this.limits.low;
  }

  protected linesAfter(merged: ReadonlySet<TreeNode>): TreeNode[] {
    const lines: TreeNode[] = [];
    for (let line of this.lines) {
      while (line.parent && merged.has(line.parent)) line = line.parent;
      if (lines.at(-1) !== line) lines.push(line);
    }
    return lines;
  }

  private sizeOf(line: TreeNode): number {
    return line.text === null
      ? this.pendingSize(line)
      : lineSize(this.limits.measure, line, line.text, line.bytes);
  }

  private pendingSize(line: TreeNode): number {
    return lineSize(this.limits.measure, line, PENDING_MARK, PENDING_MARK.length);
  }
}
