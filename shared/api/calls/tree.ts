import { z } from 'zod';
import type { CompactionKind, SummaryState } from '../../model/compaction';
import type { Job } from '../../model/job';
import {
  MAX_TREE_LEVEL,
  type Merge,
  type NodeAddress,
  type NodeState,
  type TreeMessage,
  VIEW_NAMES,
  type ViewName,
} from '../../model/tree';
import type { StepRange } from '../../model/window';
import { declareCall, sessionId, stepNumber, stepSpan } from '../define';
import { runId } from './replay';

const treeRef = z.union([z.object({ run: runId }), z.object({ session: sessionId })]);
export type TreeRef = z.output<typeof treeRef>;

export interface SessionTree {
  /** `stale`: the session brings a tree, which `tree.reconstruct` has yet to lay out. */
  state: 'none' | 'stale' | 'ready';
  /** For an imported store: how its saved view compares with the one that we reconstruct. */
  imported: { hasSavedView: boolean; onlySaved: string[]; onlyReconstructed: string[] } | null;
}

export interface TreeCell extends NodeAddress {
  state: NodeState;
  bytes: number;
  preview: string;
  /** Null when no phrase was asked about. */
  hasPhrase: boolean | null;
}

export interface TreeSlice {
  messages: number;
  /** The whole view, also outside the range asked for. */
  cut: NodeAddress[];
  /** The cut is the view that an imported store saved. */
  isSaved: boolean;
  cells: TreeCell[];
}

export interface ViewLine extends TreeCell {
  change: 'appended' | 'built' | 'merged' | null;
}

export interface ViewFrame {
  size: number;
  open: boolean;
  lines: ViewLine[];
  batch: { sizeBefore: number; merges: Merge[] } | null;
  /** What a prompt cache could keep of the view as it was just before this append. */
  prefix: { lines: number; bytes: number; previousLines: number; previousBytes: number };
}

export interface NodeDetail {
  node: TreeCell;
  text: string | null;
  children: TreeCell[];
  /** For a leaf. Its text is cut short where `length` says so. */
  message: (TreeMessage & { length: number }) | null;
  /** Null where no summarizer of ours was called. */
  input: { source: string; context: string; oversized: string[]; askedAtMessages: number } | null;
}

export interface PhraseTrace {
  /** The first messages that hold the phrase. */
  matches: {
    id: number;
    /** The lowest node above the message whose text lacks the phrase; null if every built one has it. */
    vanishedAt: NodeAddress | null;
    /** The level of the highest node that still has it; -1 if only the message does. */
    keptToLevel: number;
  }[];
  hasMore: boolean;
}

/** The range of both views' sizes over a run of steps. */
export interface SizeBucket extends Record<ViewName, { min: number; max: number }> {
  fromStep: number;
  toStep: number;
}

/** A compaction of an ordinary session, as a node over what it replaced. */
export interface SummaryNode {
  step: number;
  kind: CompactionKind;
  summaryState: SummaryState;
  preview: string;
  /** 1 for a summary of messages alone, and one more for each summary under it. */
  level: number;
  /** The steps that it stands for, through its children too. */
  span: StepRange;
  /** The earlier summaries that left the window here. */
  summaries: number[];
  /** The messages that left the window here. */
  messages: StepRange[];
  /** Null when no phrase was asked about, or the summary cannot be read. */
  hasPhrase: boolean | null;
}

export const MAX_TREE_CELLS = 4096;
export const MAX_PHRASE_LENGTH = 1000;

const view = z.enum(VIEW_NAMES);
const phrase = z.string().max(MAX_PHRASE_LENGTH).default('');
const level = z.number().int().min(0).max(MAX_TREE_LEVEL);
const messageId = stepNumber.max(2 ** MAX_TREE_LEVEL);
/** In a replay, step N is the append of message N. Its builds come after it, before step N + 1. */
const moment = { tree: treeRef, step: stepNumber, afterBuilds: z.boolean() };

export const treeCalls = {
  'tree.ofSession': declareCall('read', { id: sessionId }).returns<SessionTree>(),
  'tree.reconstruct': declareCall('write', { id: sessionId }).returns<Job<void>>(),
  /** The nodes from `minLevel` up that touch messages `from` to just before `to`. */
  'tree.slice': declareCall('read', {
    ...moment,
    view,
    from: messageId,
    to: messageId,
    minLevel: level,
    phrase,
  }).returns<TreeSlice>(),
  /** Null for a node that does not exist yet. */
  'tree.node': declareCall('read', {
    ...moment,
    level,
    index: messageId,
    phrase,
  }).returns<NodeDetail | null>(),
  'tree.trace': declareCall('analysis', {
    tree: treeRef,
    phrase: z.string().min(1).max(MAX_PHRASE_LENGTH),
  }).returns<PhraseTrace>(),
  /** One view straight after a step's append. */
  'tree.frame': declareCall('read', { run: runId, step: stepNumber, view }).returns<ViewFrame>(),
  'tree.sizes': declareCall('read', {
    run: runId,
    ...stepSpan,
    maxBuckets: z.number().int().min(1).max(4096),
  }).returns<SizeBucket[]>(),
  /** The nearest steps on either side at which the view merged. */
  'tree.batchesAround': declareCall('read', { run: runId, step: stepNumber, view }).returns<{
    before: number | null;
    after: number | null;
  }>(),
  'tree.summaries': declareCall('analysis', { id: sessionId, phrase }).returns<SummaryNode[]>(),
};
