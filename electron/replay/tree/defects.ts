import type { InvariantOf } from '../../../shared/model/replay';
import type { NodeAddress, TreeMessage } from '../../../shared/model/tree';
import type { AppendRecord, BatchRecord, StoredNode } from '../../store/tree/rows';
import { type Batches, TreeStore } from '../../store/tree/tree-store';
import type { TreeNode } from '../../summary-tree/forest';
import { SummaryTree, type TreeOptions } from '../../summary-tree/summary-tree';
import { View } from '../../summary-tree/view';

/** The classes that a run is made of. A defect swaps one for a subclass that is really wrong. */
const SOUND = { Tree: SummaryTree, View, Store: TreeStore };

class ViewThatOpensLate extends View {
  protected override isAboveHigh(): boolean {
    return this.size > this.limits.high * 1.1;
  }
}

class ViewThatStopsHalfway extends View {
  protected override isAboveLow(): boolean {
    return this.size > (this.limits.low + this.limits.high) / 2;
  }
}

class ViewThatDropsItsLastLine extends View {
  protected override linesAfter(merged: ReadonlySet<TreeNode>): TreeNode[] {
    return super.linesAfter(merged).slice(0, -1);
  }
}

class ViewThatMergesEarly extends View {
  override append(leaf: TreeNode, forceBatch: boolean): BatchRecord | null {
    const batch = super.append(leaf, forceBatch);
    const sizeBefore = this.size;
    if (batch || sizeBefore <= this.limits.low) return batch;
    const merged = this.mergeWhile(() => this.size === sizeBefore);
    return merged.length > 0 ? { sizeBefore, lines: this.lines, merged } : null;
  }
}

class TreeThatCopiesLongMessages extends SummaryTree {
  override fits(source: string): boolean {
    return source.length <= this.store.settings.nodeBytes * 4;
  }
}

class TreeThatPreviewsPendingLines extends SummaryTree {
  constructor(store: TreeStore, options: TreeOptions) {
    super(store, options);
    this.views.chat.textOf = (line) => line.text ?? this.sourceOf(line).slice(0, 40);
  }
}

/** Loads the tree as if the newest leaf's write had never been flushed. */
class StoreThatForgetsALeaf extends TreeStore {
  private readonly countAtOpen = this.messageCount();

  override node(address: NodeAddress): StoredNode | undefined {
    return address.level === 0 && address.index === this.countAtOpen - 1 ? undefined : super.node(address);
  }
}

class StoreThatCutsLongMessages extends TreeStore {
  override addMessage(id: number, message: TreeMessage, record: AppendRecord, batches: Batches): void {
    super.addMessage(id, { ...message, text: message.text.slice(0, 2000) }, record, batches);
  }
}

const DEFECTS: Record<InvariantOf<'tree'>, Partial<typeof SOUND>> = {
  'within-high': { View: ViewThatOpensLate },
  'batch-to-low': { View: ViewThatStopsHalfway },
  tiling: { View: ViewThatDropsItsLastLine },
  'only-summaries': { Tree: TreeThatCopiesLongMessages },
  'pending-only-leaves': { Tree: TreeThatPreviewsPendingLines },
  'stable-prefix': { View: ViewThatMergesEarly },
  'restart-identical': { Store: StoreThatForgetsALeaf },
  'nothing-lost': { Store: StoreThatCutsLongMessages },
};

export function coreParts(defect: string | null): typeof SOUND {
  return defect === null ? SOUND : { ...SOUND, ...DEFECTS[defect as InvariantOf<'tree'>] };
}
