import { type TreeMessage, VIEW_NAMES } from '../../../shared/model/tree';
import { TreeFile } from '../../store/tree/tree-file';
import { createTree } from '../../store/tree/trees';
import type { BuildOptions } from '../../summary-tree/builder';
import type { NodeSummarizer } from '../../summary-tree/node-summarizer';
import { modelSummarizer, offlineSummarizer, stubSummarizer } from '../../summary-tree/summarizers';
import type { SummaryTree } from '../../summary-tree/summary-tree';
import { systemClock } from '../../support/clock';
import { SimulatedClock } from '../simulated-clock';
import type { Simulation, SimulationContext } from '../simulation';
import { MESSAGE_INTERVAL_MS, SYNTHETIC_START } from '../synthetic';
import { withChaos } from './chaos';
import { coreParts } from './defects';
import { Evidence } from './evidence';
import { LogChecker } from './log-checker';
import { RUN_TREE_KEY, runTreePath } from './run-tree';
import { type TreeBoard, ViewChecker } from './view-checker';

const MESSAGES_PER_FULL_CHECK = 1000;
const MODEL_FAILURES_PER_NODE = 4;

interface OpenTree {
  file: TreeFile;
  tree: SummaryTree;
  evidence: Evidence;
}

/** The real tree on its own file, with every invariant checked after every append. */
export class TreeSimulation implements Simulation {
  private readonly board: TreeBoard;
  private readonly clock = new SimulatedClock(SYNTHETIC_START);
  private readonly buildOptions: BuildOptions;
  private readonly chatChecker: ViewChecker;
  private readonly compactionChecker: ViewChecker;
  private readonly logChecker: LogChecker;
  private open: OpenTree;
  private count = 0;
  private batches = 0;
  private summarizerCalls = 0;

  constructor(private readonly context: SimulationContext) {
    const { spec, board, folder, signal } = context;
    this.board = board;
    this.buildOptions = this.chooseBuildOptions();
    this.chatChecker = new ViewChecker('chat', spec.tree, board);
    this.compactionChecker = new ViewChecker('compaction', spec.tree, board);
    this.logChecker = new LogChecker(board);
    const file = TreeFile.open(runTreePath(folder));
    createTree(file, spec.tree);
    this.open = this.openTree(file);
    signal.addEventListener('abort', () => this.open.tree.close(), { once: true });
  }

  append(message: TreeMessage): Promise<void> {
    const { tree, evidence } = this.open;
    const id = this.count++;
    if (tree.append(message).chat) this.batches++;
    const chatMerged = this.chatChecker.afterAppend(tree.views.chat, evidence, id, false);
    this.compactionChecker.afterAppend(tree.views.compaction, evidence, id, chatMerged);
    this.logChecker.afterAppend(evidence, message);
    if (this.count % MESSAGES_PER_FULL_CHECK === 0) this.checkWhole();
    if (this.board.violated) return Promise.resolve();
    if (!this.context.spec.chaos) return tree.build();
    // Under chaos the next message does not wait for the builds.
    tree.startBuilds();
    return this.clock.advance(MESSAGE_INTERVAL_MS);
  }

  restart(): void {
    const before = this.state();
    this.commit();
    this.close();
    this.open = this.openTree(TreeFile.open(runTreePath(this.context.folder)));
    const after = this.state();
    const changed = Object.keys(before).find((part) => before[part] !== after[part]);
    this.board.check(
      'restart-identical',
      changed ? `After closing and reopening the store, ${changed} differs.` : null,
      { view: VIEW_NAMES.find((name) => changed?.includes(`${name} view`)) },
    );
    if (!changed) this.checkWhole();
  }

  async drain(): Promise<void> {
    const { tree } = this.open;
    tree.startBuilds();
    while (this.context.spec.chaos && !tree.idle) {
      this.context.signal.throwIfAborted();
      await this.clock.advance(MESSAGE_INTERVAL_MS);
    }
    await tree.build();
  }

  checkAll(): void {
    this.logChecker.checkAll(this.open.evidence);
  }

  commit(): void {
    this.open.file.commit();
  }

  totals(): ReturnType<Simulation['totals']> {
    return { nodes: this.open.tree.nodeCount, batches: this.batches, summarizerCalls: this.summarizerCalls };
  }

  render(): string {
    return this.open.tree.views.chat.render();
  }

  close(): void {
    this.open.tree.close();
    this.open.file.close();
  }

  private openTree(file: TreeFile): OpenTree {
    const { Tree, View, Store } = coreParts(this.context.spec.defect);
    const tree = new Tree(new Store(file, RUN_TREE_KEY), { ...this.buildOptions, viewClass: View });
    return { file, tree, evidence: new Evidence(file, RUN_TREE_KEY) };
  }

  private chooseBuildOptions(): BuildOptions {
    const { spec, model } = this.context;
    const counted =
      (summarizer: NodeSummarizer): NodeSummarizer =>
      (request) => {
        this.summarizerCalls++;
        return summarizer(request);
      };
    if (model) {
      return {
        summarizer: counted(modelSummarizer(model)),
        clock: systemClock,
        maxFailures: MODEL_FAILURES_PER_NODE,
      };
    }
    const plain = spec.summarizer === 'offline' ? offlineSummarizer : stubSummarizer;
    // Without chaos no time passes, so a retry would wait for ever.
    if (!spec.chaos) return { summarizer: counted(plain), clock: this.clock, maxFailures: 1 };
    return { summarizer: counted(withChaos(plain, this.clock, spec.seed)), clock: this.clock };
  }

  private checkWhole(): void {
    const { tree, evidence } = this.open;
    this.chatChecker.checkWhole(tree.views.chat, evidence, this.count);
    this.compactionChecker.checkWhole(tree.views.compaction, evidence, this.count);
    this.logChecker.checkCount(evidence);
  }

  /** Each part that must survive a restart, by the name that a violation gives it. */
  private state(): Record<string, string> {
    const { tree, evidence } = this.open;
    const state: Record<string, string> = {};
    for (const name of VIEW_NAMES) {
      const view = tree.views[name];
      const saved = [evidence.viewLines(name, this.count), evidence.appendRecord(this.count - 1)?.[name]];
      state[`the rendered ${name} view`] = view.render();
      state[`the ${name} view's size or open flag`] = `${view.size} ${view.open}`;
      state[`the ${name} view's saved state`] = JSON.stringify(saved);
    }
    state['the count of messages or nodes'] = `${tree.messageCount} ${tree.nodeCount}`;
    return state;
  }
}
