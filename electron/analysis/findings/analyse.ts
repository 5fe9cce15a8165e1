import { type AnalysisSummary, bySeverity, type Finding } from '../../../shared/model/findings';
import type { SessionAnalysis } from '../../store/analysis/cache';
import type { SessionReader } from '../../store/session-reader';
import { sessionLoss } from '../loss/session-loss';
import { sessionFindings } from './findings';

/** Raise it with any change to the rules or to the loss method, and every store is analysed anew. */
export const ANALYSIS_VERSION = 2;

/** Loss and findings together, which share one pass over the steps. */
export function analyseSession(reader: SessionReader): SessionAnalysis {
  const steps = [...reader.stepInfos()];
  const findings = sessionFindings(reader, steps);
  const losses = sessionLoss(reader, steps);
  const neededFacts = losses.reduce((sum, { totals }) => sum + totals.needed, 0);
  return { summary: summaryOf(findings, neededFacts, null), findings, losses };
}

/** Stored like a result, so that a session that cannot be analysed is not tried over and over. */
export function failedAnalysis(message: string): SessionAnalysis {
  return { summary: summaryOf([], 0, message), findings: [], losses: [] };
}

function summaryOf(findings: Finding[], neededFacts: number, failure: string | null): AnalysisSummary {
  const counts = { error: 0, warning: 0, info: 0 };
  for (const { severity } of findings) counts[severity]++;
  return { findings: counts, neededFacts, worst: findings.toSorted(bySeverity)[0]?.title ?? null, failure };
}
