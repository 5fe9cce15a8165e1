import { z } from 'zod';
import type { AnalysisSummary, Finding } from '../../model/findings';
import type { CompactionBreakdown, CompactionLoss } from '../../model/loss';
import { MAX_TRACE_CHARS, type Trace } from '../../model/trace';
import { declareCall, sessionId, stepNumber } from '../define';

const atCompaction = { id: sessionId, step: stepNumber };

export const lossCalls = {
  'loss.totals': declareCall('analysis', { id: sessionId }).returns<Omit<CompactionLoss, 'facts'>[]>(),
  'loss.compaction': declareCall('analysis', atCompaction).returns<CompactionLoss>(),
  'loss.breakdown': declareCall('analysis', atCompaction).returns<CompactionBreakdown>(),
  'trace.phrase': declareCall('analysis', {
    id: sessionId,
    text: z.string().max(MAX_TRACE_CHARS),
  }).returns<Trace>(),
  'findings.session': declareCall('analysis', { id: sessionId }).returns<Finding[]>(),
  /** Only the sessions that the background analysis has reached. */
  'findings.library': declareCall('read', {}).returns<[id: string, summary: AnalysisSummary][]>(),
};
