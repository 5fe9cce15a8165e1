import { z } from 'zod';

export const STRATEGY_NAMES = ['summary', 'mask', 'hybrid', 'truncate', 'tree'] as const;
export type StrategyName = (typeof STRATEGY_NAMES)[number];

const tokens = z.number().int().min(0).max(1_000_000_000);
const ratio = z.number().gt(0).max(1);
/** Timers overflow after 24 days. */
const seconds = z.number().min(0).max(1_000_000);

const compactionSettingsSchema = z.strictObject({
  strategy: z.enum(STRATEGY_NAMES),
  commitMode: z.enum(['in-place', 'rotation']),
  review: z.enum(['always', 'manual-only', 'never']),
  /** `model` is the endpoint from the model settings. */
  summarizer: z.enum(['offline', 'model']),
  /** When the model fails, commit the offline summary instead, marked as a fallback. */
  offlineFallback: z.boolean(),

  budgetTokens: tokens.min(1),
  /** Budgets by model name, which win over `budgetTokens`. */
  modelBudgets: z.record(z.string().max(200), tokens.min(1)),
  thresholdRatio: ratio,
  targetRatio: ratio,
  maxTargetShareOfTrigger: ratio,
  headroomTokens: tokens,
  /** Counts as unlogged overhead until a call reports its size. */
  toolSchemaTokens: tokens,

  headMessages: z.number().int().min(0).max(1000),
  tailShareOfTarget: ratio,
  summaryShareOfTarget: ratio,
  maxSummaryTokens: tokens.min(1),

  /** Zero is off. */
  idleSeconds: seconds,
  idleShareOfTrigger: ratio,

  leaseSeconds: seconds.gt(0),
  renewSeconds: seconds.gt(0),
  busyRetrySeconds: seconds,
  /** For the flush, and again for the whole summary, however many calls that takes. */
  helperTimeoutSeconds: seconds.gt(0),
  /** After the first, second and later timeout or rate limit in a row. */
  backoffSeconds: z.array(seconds).min(1).max(16),
  transientCooldownSeconds: seconds,
  noProviderCooldownSeconds: seconds,
  otherCooldownSeconds: seconds,
  restSeconds: seconds,
  breakerLimit: z.number().int().min(1),
  probeSeconds: seconds,
  reviewTimeoutSeconds: seconds,
  reviewerGraceSeconds: seconds,
});

export const settingsChangeSchema = compactionSettingsSchema.partial();

export type CompactionSettings = z.output<typeof compactionSettingsSchema>;
export type SettingsChange = z.output<typeof settingsChangeSchema>;

export const DEFAULT_COMPACTION_SETTINGS: CompactionSettings = {
  strategy: 'summary',
  commitMode: 'in-place',
  review: 'manual-only',
  summarizer: 'offline',
  offlineFallback: false,
  budgetTokens: 200_000,
  modelBudgets: {},
  thresholdRatio: 0.8,
  targetRatio: 0.6,
  maxTargetShareOfTrigger: 0.75,
  headroomTokens: 12_000,
  toolSchemaTokens: 0,
  headMessages: 3,
  tailShareOfTarget: 0.25,
  summaryShareOfTarget: 0.25,
  maxSummaryTokens: 4000,
  idleSeconds: 0,
  idleShareOfTrigger: 0.2,
  leaseSeconds: 300,
  renewSeconds: 60,
  busyRetrySeconds: 5,
  helperTimeoutSeconds: 900,
  backoffSeconds: [60, 300, 900],
  transientCooldownSeconds: 30,
  noProviderCooldownSeconds: 600,
  otherCooldownSeconds: 60,
  restSeconds: 60,
  breakerLimit: 2,
  probeSeconds: 300,
  reviewTimeoutSeconds: 600,
  reviewerGraceSeconds: 30,
};

/** The sizes that a session is held to. */
export interface Limits {
  budgetTokens: number;
  triggerTokens: number;
  targetTokens: number;
  /** Set when a helper model could not have read a window as large as the configured trigger. */
  lowered: { fromTokens: number; message: string } | null;
}
