import { MemscopeError } from '../../shared/model/errors';
import {
  endOf,
  type NodeAddress,
  type NodeOrigin,
  PENDING_MARK,
  type TreeMessage,
  VIEW_NAMES,
  type ViewName,
} from '../../shared/model/tree';
import type { CallRecord } from '../store/tree/rows';
import type { Batches, TreeStore } from '../store/tree/tree-store';
import { wellFormed } from '../support/utf8';
import { Builder, type BuildOptions, type BuildSite } from './builder';
import { type Forest, loadForest, type TreeNode } from './forest';
import { contextBoundary, leafSource, parentSource } from './node-summarizer';
import { renderView } from './render';
import { View } from './view';

export interface TreeOptions extends BuildOptions {
  /** Stands in for `View`, so that a simulator can plant a defect. */
  viewClass?: typeof View;
}

/**
 * Summary-tree memory, after Victor Taelin's OptChat: a log that is never rewritten, a binary tree
 * of summaries over it, and two views that cut through the tree. Opening one resumes it exactly.
 */
export class SummaryTree implements BuildSite {
  readonly views: Record<ViewName, View>;
  private readonly forest: Forest;
  private readonly builder: Builder;
  private count: number;
  private built: number;
  /** Saves reading back the message that is about to be built. */
  private newest: TreeMessage | null = null;

  constructor(
    readonly store: TreeStore,
    options: TreeOptions,
  ) {
    const { settings } = store;
    this.count = store.messageCount();
    const last = store.appendRecord(this.count - 1);
    const saved = VIEW_NAMES.map((name) => store.viewLines(name, this.count));
    const { forest, views, unbuilt, built } = loadForest(store, saved, last?.built ?? 0);
    const restore = (name: ViewName): View =>
      new (options.viewClass ?? View)(
        { high: settings[`${name}High`], low: settings[`${name}Low`], measure: settings.measure },
        views[VIEW_NAMES.indexOf(name)] ?? [],
        last?.[name].open ?? false,
      );
    this.forest = forest;
    this.built = built;
    this.views = { chat: restore('chat'), compaction: restore('compaction') };
    this.builder = new Builder(this, settings, options);
    for (const node of unbuilt) this.builder.queue.add(node);
  }

  get messageCount(): number {
    return this.count;
  }

  get nodeCount(): number {
    return this.built;
  }

  /** True when no call is in flight or waiting to be retried. */
  get idle(): boolean {
    return this.builder.idle;
  }

  /** The session step of the newest message; -1 if there is none. */
  get lastStep(): number {
    return this.store.appendRecord(this.count - 1)?.step ?? -1;
  }

  /** Logs a message and moves both views. It builds nothing: call `build` or `startBuilds` next. */
  append(message: TreeMessage): Batches {
    this.builder.throwIfStopped();
    const id = this.count++;
    const leaf = this.forest.add({ level: 0, index: id });
    const { chat, compaction } = this.views;
    const chatBatch = chat.append(leaf, false);
    const batches = { chat: chatBatch, compaction: compaction.append(leaf, chatBatch !== null) };
    this.newest = { ...message, text: wellFormed(message.text) };
    try {
      this.store.addMessage(
        id,
        this.newest,
        { step: message.step, built: this.built, chat, compaction },
        batches,
      );
    } catch (error) {
      // Memory is now ahead of the store, so only a fresh open can go on.
      this.builder.stop(error);
      throw error;
    }
    this.builder.queue.add(leaf);
    return batches;
  }

  startBuilds(): void {
    this.builder.start();
  }

  /** Resolves when every node is built. */
  build(): Promise<void> {
    this.builder.start();
    return this.builder.settled();
  }

  /**
   * In place of building: takes the nodes that end at the newest message from elsewhere, from its
   * leaf upwards, for as long as `textOf` has them.
   */
  adopt(textOf: (node: NodeAddress) => string | undefined): void {
    let node = this.views.chat.lines.at(-1) ?? null;
    while (node && (node.level === 0 || node.isReadyParent())) {
      const text = textOf(node);
      if (text === undefined) return;
      this.finish(node, text, text === this.sourceOf(node) ? 'verbatim' : 'summarized', null);
      node = node.parent;
    }
  }

  /** The chat view, merged as far as it takes to render within `bytes`. The stored view stays as it is. */
  renderWithin(bytes: number): string {
    const view = new View({ high: bytes, low: bytes, measure: 'rendered' }, this.views.chat.lines, false);
    view.mergeWhile(() => view.size > bytes);
    return view.render();
  }

  /** Drops the calls in flight. What was built is in the store. */
  close(): void {
    this.builder.stop();
  }

  sourceOf(node: TreeNode): string {
    if (node.children) return parentSource(node.children[0].text ?? '', node.children[1].text ?? '');
    const message = (node.index === this.count - 1 && this.newest) || this.store.message(node.index);
    if (!message) throw new MemscopeError('store-damaged', `The tree's log lacks message ${node.index}.`);
    return leafSource(message);
  }

  fits(source: string): boolean {
    const { nodeBytes } = this.store.settings;
    return source.length <= nodeBytes && Buffer.byteLength(source) <= nodeBytes;
  }

  contextFor(node: TreeNode): ReturnType<BuildSite['contextFor']> {
    // A batch replaces the list, an append only adds lines past the boundary, and `serial` tells
    // what was still pending: so the context can be rendered later without being copied now.
    const { lines } = this.views.compaction;
    const { count: messages, built } = this;
    const render = (): string =>
      renderView(
        lines.filter((line) => endOf(line) <= contextBoundary(node)),
        (line) => (line.serial < built ? (line.text as string) : PENDING_MARK),
      );
    return { messages, built, render };
  }

  finish(node: TreeNode, text: string, origin: NodeOrigin, call: CallRecord | null): void {
    this.store.addNode({ level: node.level, index: node.index, origin, serial: this.built, text }, call);
    node.fill(text, this.built++);
    if (node.level > 0) return;
    this.views.chat.leafBuilt(node);
    this.views.compaction.leafBuilt(node);
  }
}
