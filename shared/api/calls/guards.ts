import { z } from 'zod';
import type {
  DecisionPage,
  Explanation,
  GuardLanes,
  GuardStatus,
  LineageEntry,
} from '../../model/guard-history';
import { atStep, declareCall, sessionId, stepSpan } from '../define';

export const MAX_DECISIONS = 5000;

export const guardsCalls = {
  /** Every session that has a guard, a guard's event or a compaction; the latest activity first. */
  'guards.board': declareCall('read', {}).returns<GuardStatus[]>(),
  'guards.status': declareCall('read', { id: sessionId }).returns<GuardStatus>(),
  /** The first session first, and each before its continuations. Empty for a session that never rotated. */
  'guards.lineage': declareCall('read', { id: sessionId }).returns<LineageEntry[]>(),
  /** What touches the steps, thinned to a few hundred marks a lane. */
  'guards.lanes': declareCall('analysis', { id: sessionId, ...stepSpan }).returns<GuardLanes>(),
  'guards.decisions': declareCall('analysis', {
    id: sessionId,
    limit: z.number().int().min(1).max(MAX_DECISIONS),
  }).returns<DecisionPage>(),
  'guards.why': declareCall('analysis', atStep).returns<Explanation>(),
  'guards.clearCooldown': declareCall('write', { id: sessionId }).returns<void>(),
  'guards.resetBreaker': declareCall('write', { id: sessionId }).returns<void>(),
};
