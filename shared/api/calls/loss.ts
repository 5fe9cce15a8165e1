import { z } from 'zod';
import { type Diagnosis, explanationSchema, type Opinion } from '../../model/diagnosis';
import { type AnalysisSummary, checkReportSchema } from '../../model/findings';
import type { Job } from '../../model/job';
import type { CompactionBreakdown, LossMarks } from '../../model/loss';
import { lossReportSchema, type ReportedLoss } from '../../model/loss-report';
import { restoreNoteSchema } from '../../model/restore-note';
import { MAX_TRACE_CHARS, traceSchema } from '../../model/trace';
import { atOptionalStep, atStep, declareCall, sessionId, stepSpan } from '../define';

/** Works the answer out now, however long that takes, where a screen would use the background analysis. */
const fresh = z.boolean().default(false);

export const lossCalls = {
  /** Of every compaction, or of the one at `step`. */
  'loss.report': declareCall('analysis', { ...atOptionalStep, fresh }).returns(lossReportSchema),
  /** Thinned to a few hundred marks a lane. */
  'loss.marks': declareCall('analysis', { id: sessionId, ...stepSpan }).returns<LossMarks>(),
  /** Of every compaction, or of those that lie at `step` or have a harm there. */
  'loss.totals': declareCall('analysis', atOptionalStep).returns<
    Pick<ReportedLoss, 'step' | 'line' | 'totals' | keyof Diagnosis>[]
  >(),
  /** The compaction at `step`, or else the latest summary before it; by default the last. */
  'loss.compactionBefore': declareCall('read', atOptionalStep).returns<number>(),
  'loss.explain': declareCall('analysis', {
    ...atOptionalStep,
    line: z.int().min(1).optional(),
    fresh,
  }).returns(explanationSchema),
  /** For the latest summary at or before `step`; by default the last. */
  'loss.note': declareCall('analysis', atOptionalStep).returns(restoreNoteSchema),
  'loss.digest': declareCall('analysis', atStep).returns(z.object({ digest: z.string() })),
  /** Sends the masked digest to the model in Settings. */
  'loss.opinion': declareCall('write', atStep).returns<Job<Opinion>>(),
  'loss.breakdown': declareCall('analysis', atStep).returns<CompactionBreakdown>(),
  'trace.phrase': declareCall('analysis', {
    id: sessionId,
    text: z.string().max(MAX_TRACE_CHARS),
  }).returns(traceSchema),
  'check.report': declareCall('analysis', { id: sessionId, fresh }).returns(checkReportSchema),
  /** Only the sessions that the background analysis has reached. */
  'findings.library': declareCall('read', {}).returns<[id: string, summary: AnalysisSummary][]>(),
};
