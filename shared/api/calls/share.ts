import { z } from 'zod';
import { EXPORT_FORMATS, type ExportPreview, type ExportResult, REPORT_PAGES } from '../../model/export';
import type { IncidentInfo } from '../../model/incident';
import type { Job } from '../../model/job';
import type { RepairReport } from '../../model/repair';
import { declareCall, sessionId, stepNumber } from '../define';

/** With `compaction`, only the steps around the compaction at that step. */
const scope = { id: sessionId, compaction: stepNumber.optional() };

export const shareCalls = {
  /** What an export would hold, and the secrets in it. */
  'share.preview': declareCall('write', scope).returns<Job<ExportPreview>>(),
  /** Writes a temporary file, which the page then fetches with `share.take`: it may be on another machine. */
  'share.export': declareCall('write', {
    ...scope,
    format: z.enum(EXPORT_FORMATS),
    /** Of a report; HTML by default. */
    page: z.enum(REPORT_PAGES).optional(),
    /** Where an incident opens. A report is about the latest compaction at or before it. */
    step: stepNumber.optional(),
    mask: z.boolean().default(true),
  }).returns<Job<ExportResult>>(),
  /** Writes a mended copy of the session's log to a temporary file, which the page fetches with `share.take`. */
  'repair.start': declareCall('write', { id: sessionId }).returns<Job<RepairReport>>(),
  /** The next piece of a finished export. The file is deleted after its last piece. */
  'share.take': declareCall('write', { jobId: z.string(), offset: z.number().int().min(0) }).returns<{
    base64: string;
    done: boolean;
  }>(),
  /** A text made from a session, such as a restore note, with the session's secrets masked. */
  'share.mask': declareCall('analysis', { id: sessionId, text: z.string() }).returns<{ text: string }>(),
  /** Null unless the session was read from an incident file. */
  'share.incident': declareCall('read', { id: sessionId }).returns<IncidentInfo | null>(),
};
