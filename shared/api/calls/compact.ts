import { z } from 'zod';
import type { CompactionResult } from '../../model/compaction-result';
import { settingsChangeSchema } from '../../model/compaction-settings';
import { atOptionalStep, declareCall } from '../define';

/** `step` and `line` say where the window was copied, and `sessionId` names the copy. */
export interface CompactedCopy extends Omit<CompactionResult, 'step' | 'retryAt'> {
  step: number;
  line: number | null;
  retryAt: string | null;
}

export const compactCalls = {
  /** Forks a session after a step, by default the last, and compacts the fork without review. */
  'compact.copy': declareCall('write', {
    ...atOptionalStep,
    settings: settingsChangeSchema.default({}),
    pins: z.array(z.string().trim()).default([]),
    focus: z.string().optional(),
    summary: z.string().optional(),
  }).returns<CompactedCopy>(),
};
