import { z } from 'zod';
import type { Compaction } from '../../model/compaction';
import type { BlockInfo } from '../../model/content';
import { FIXED_TYPES } from '../../model/content';
import { inspectReportSchema } from '../../model/inspect-report';
import type { ImportWarning, Session } from '../../model/session';
import type { Step } from '../../model/step';
import type { ContextSize, Timeline } from '../../model/timeline';
import type { EpochReason } from '../../model/window';
import { type BlockSummary, windowReportSchema } from '../../model/window-report';
import { atOptionalStep, atStep, declareCall, sessionId, stepNumber, stepSpan } from '../define';

export interface SessionOverview {
  session: Session;
  compactions: Compaction[];
  /** Where the window changed other than by a compaction. */
  detours: { step: number; reason: EpochReason }[];
  parent: Session | null;
  children: Session[];
  warnings: ImportWarning[];
}

/** `text` is the start of a block; the block is longer where `length` says so. Tokens are calibrated. */
export interface BlockPreview extends BlockInfo {
  text: string;
}

export type StepPreview = Step<BlockPreview>;

export interface WindowChange {
  count: number;
  tokens: number;
  /** The largest of them, in window order. */
  blocks: BlockSummary[];
}

export interface WindowDiff {
  from: { step: number; size: ContextSize };
  to: { step: number; size: ContextSize };
  added: WindowChange;
  removed: WindowChange;
  pruned: WindowChange;
  unchanged: { count: number; tokens: number };
  /** The rest of the change in size. `refitted` is rounding, and the same text estimated at another scale. */
  unlisted: Record<'unlogged' | 'preamble' | 'stubs' | 'refitted', number>;
}

export interface TextSlice {
  text: string;
  /** Length of the whole text. */
  length: number;
}

export interface RawRecord {
  line: number | null;
  bytes: number;
  /** The record as the log has it, cut short where `truncated` says so. */
  text: string;
  truncated: boolean;
}

export interface FixedText {
  step: number;
  block: number;
  line: number | null;
  text: string;
}

export const MAX_STEPS_PER_PAGE = 500;
export const MAX_TEXT_SLICE = 1_000_000;

/** Adds whole texts to a report. A screen reads them in parts, when they come into view. */
const texts = z.boolean().default(false);

export const sessionCalls = {
  /** Without `ids`, of every session in the store. */
  'inspect.report': declareCall('read', { ids: z.array(sessionId).optional(), texts }).returns(
    inspectReportSchema,
  ),
  /** Changes whenever anything that is shown of the session does. */
  'session.stamp': declareCall('read', { id: sessionId }).returns<string>(),
  'session.overview': declareCall('read', { id: sessionId }).returns<SessionOverview>(),
  /** At most `maxBuckets` buckets (and over a quarter as many) that cover both steps. */
  'session.timeline': declareCall('read', {
    id: sessionId,
    ...stepSpan,
    maxBuckets: z.number().int().min(1).max(16_384),
  }).returns<Timeline>(),
  /** For each time, the last step at or before it (0 if none is). */
  'session.stepsAtTimes': declareCall('read', {
    id: sessionId,
    times: z.array(z.number()).max(16),
  }).returns<number[]>(),
  'session.steps': declareCall('read', {
    id: sessionId,
    fromStep: stepNumber,
    count: z.number().int().min(1).max(MAX_STEPS_PER_PAGE),
  }).returns<StepPreview[]>(),
  /** The window after a step, by default the last. */
  'session.window': declareCall('read', { ...atOptionalStep, texts }).returns(windowReportSchema),
  /** The blocks that make up one item of the fixed part of the window after a step. */
  'session.fixedTexts': declareCall('read', {
    ...atStep,
    type: z.enum(FIXED_TYPES),
    name: z.string(),
  }).returns<FixedText[]>(),
  'session.windowDiff': declareCall('read', { id: sessionId, ...stepSpan }).returns<WindowDiff>(),
  'session.text': declareCall('read', {
    ...atStep,
    block: z.number().int().min(0),
    offset: z.number().int().min(0).default(0),
    length: z.number().int().min(1).max(MAX_TEXT_SLICE).default(100_000),
  }).returns<TextSlice>(),
  'session.raw': declareCall('read', atStep).returns<RawRecord[]>(),
};
