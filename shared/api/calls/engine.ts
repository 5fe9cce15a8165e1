import { z } from 'zod';
import type { CompactionResult } from '../../model/compaction-result';
import { settingsChangeSchema } from '../../model/compaction-settings';
import type { Assessment, EngineStatus, ReviewDetail, ReviewQueue, SavedEdit } from '../../model/review';
import { WINDOW_EXPORT_FORMATS, type WindowExport } from '../../model/window-export';
import type { AgentWindow, Appended } from '../agent';
import { atOptionalStep, declareCall, sessionId, stepNumber } from '../define';

const name = z.string().max(4096);
const wish = z.string().max(10_000);
const summary = z.string().max(4_000_000);
const reviewId = z.string().min(1).max(200);
const proposal = { reviewId, version: z.number().int().min(1) };
/** Made up by the caller, so that it can call off its own request. */
const ticket = z.string().min(1).max(200);

const agentMessage = z.looseObject({
  id: z.string().min(1).max(1024).optional(),
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content: z.union([z.string(), z.array(z.looseObject({}))]).nullish(),
  tool_calls: z.array(z.looseObject({})).nullish(),
  usage: z.looseObject({}).nullish(),
  model: name.optional(),
  time: z.number().min(0).max(8.64e15).optional(),
});

export type CheckedAgentMessage = z.output<typeof agentMessage>;

const verdict = z.discriminatedUnion('action', [
  z.object({ action: z.literal('accept') }),
  z.object({ action: z.literal('edit'), summary }),
  z.object({ action: z.literal('reject') }),
  z.object({ action: z.literal('regenerate'), note: wish.optional(), tailFrom: stepNumber.optional() }),
]);

/** `step` and `line` say where the window was copied, and `sessionId` names the copy. */
export interface CompactedCopy extends Omit<CompactionResult, 'step' | 'retryAt'> {
  step: number;
  line: number | null;
  retryAt: string | null;
}

/** Sessions that our engine writes. An id that has rotated stands for the session in which it goes on. */
export const engineCalls = {
  'engine.create': declareCall('write', {
    id: sessionId.refine((id) => id.isWellFormed() && !/^\.\.?$/.test(id), 'Not a usable id').optional(),
    agent: name.min(1).optional(),
    title: name.optional(),
    project: name.optional(),
    model: name.optional(),
    settings: settingsChangeSchema.default({}),
  }).returns<{ sessionId: string; created: boolean }>(),
  'engine.append': declareCall('write', {
    id: sessionId,
    messages: z.array(agentMessage),
  }).returns<Appended>(),
  /** Runs the threshold and idle checks, and waits for a compaction or review that is due or under way. */
  'engine.window': declareCall('write', {
    id: sessionId,
    format: z.enum(['openai', 'anthropic']).default('openai'),
    wait: z.boolean().default(true),
  }).returns<AgentWindow>(),
  'engine.compact': declareCall('write', {
    id: sessionId,
    trigger: z.enum(['manual', 'overflow']).default('manual'),
    focus: wish.optional(),
    summary: summary.optional(),
  }).returns<CompactionResult>(),
  /** Forks a session after a step, by default the last, and compacts the fork without review. */
  'compact.copy': declareCall('write', {
    ...atOptionalStep,
    settings: settingsChangeSchema.default({}),
    pins: z.array(z.string().trim()).default([]),
    focus: z.string().optional(),
    summary: z.string().optional(),
  }).returns<CompactedCopy>(),
  'engine.zoom': declareCall('read', {
    id: sessionId,
    message: stepNumber,
    n: z.number().int().min(1),
  }).returns<{ text: string }>(),
  /** With `step`, only if that is the latest compaction. */
  'engine.undo': declareCall('write', atOptionalStep).returns<{
    sessionId: string;
  }>(),
  'engine.pin': declareCall('write', {
    id: sessionId,
    fact: wish.trim().min(1),
    pinned: z.boolean().default(true),
  }).returns<{ pins: string[] }>(),
  'engine.configure': declareCall('write', { id: sessionId, settings: settingsChangeSchema }).returns<void>(),
  /** Gives the notes their last flush. */
  'engine.end': declareCall('write', { id: sessionId }).returns<{ flushError: string | null }>(),
  /** Null for a session that is read-only. */
  'engine.status': declareCall('read', { id: sessionId }).returns<EngineStatus | null>(),
  /** Any session's window after a step, by default the last. */
  'engine.export': declareCall('analysis', {
    ...atOptionalStep,
    format: z.enum(WINDOW_EXPORT_FORMATS),
  }).returns<WindowExport>(),
};

export const reviewCalls = {
  /**
   * With `step`, forks the session there; without, compacts a session of our own. It answers once a
   * proposal waits, or else with how the run ended.
   */
  'review.start': declareCall('write', {
    ticket,
    ...atOptionalStep,
    settings: settingsChangeSchema.default({}),
    focus: wish.optional(),
    /** Lets a fork's compaction save notes, as a live session's does. */
    saveNotes: z.boolean().default(false),
  }).returns<{ reviewId: string } | { result: CompactionResult }>(),
  'review.cancelStart': declareCall('write', { ticket }).returns<void>(),
  'review.queue': declareCall('read', {}).returns<ReviewQueue>(),
  'review.detail': declareCall('read', { reviewId }).returns<ReviewDetail>(),
  /** What a text would cost and lose as the summary of the proposal as it now stands. `version` keeps a page's cache apart. */
  'review.assess': declareCall('analysis', { ...proposal, text: summary }).returns<Assessment>(),
  /** `base` is the text that was edited; by default, the one that is stored. */
  'review.saveDraft': declareCall('write', {
    reviewId,
    text: summary,
    base: summary.optional(),
  }).returns<SavedEdit>(),
  'review.pin': declareCall('write', {
    reviewId,
    fact: wish.trim().min(1),
    pinned: z.boolean(),
  }).returns<void>(),
  'review.decide': declareCall('write', { ...proposal, verdict }).returns<void>(),
  /** The server tells that an agent's request is being held up, or no longer is. */
  'review.setWaiting': declareCall('write', { id: sessionId, ticket, waiting: z.boolean() }).returns<void>(),
};
