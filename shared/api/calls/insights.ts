import { z } from 'zod';
import { breakdownSchema, insightFilters, insightsSchema, type StepCost } from '../../model/insights';
import type { Job } from '../../model/job';
import { ITEM_KINDS } from '../../model/usage';
import { atStep, declareCall, sessionId } from '../define';

export const insightsCalls = {
  /** From the stored figures. Where it says that some are pending, call `insights.measure`. */
  'insights.report': declareCall('analysis', insightFilters).returns(insightsSchema),
  /** The sessions behind one item, or else behind the totals. */
  'insights.breakdown': declareCall('analysis', {
    ...insightFilters,
    item: z.object({ kind: z.enum(ITEM_KINDS), name: z.string().max(1000) }).optional(),
  }).returns(breakdownSchema),
  /** Brings the figures up to date: those of one session and its relatives, or all. */
  'insights.measure': declareCall('write', { session: sessionId.optional() }).returns<Job<void>>(),
  'insights.step': declareCall('analysis', atStep).returns<StepCost>(),
  /** The context limit that the price list gives for a model. */
  'insights.limit': declareCall('analysis', { model: z.string().max(1000) }).returns<number | null>(),
};
