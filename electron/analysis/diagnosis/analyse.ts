import { COMPACTION_VERDICTS } from '../../../shared/model/diagnosis';
import { type AnalysisSummary, bySeverity, type Finding } from '../../../shared/model/findings';
import type { CompactionLoss, SessionAnalysis } from '../../../shared/model/loss';
import { sessionFindings } from '../findings/findings';
import type { SessionView } from '../session-view';
import { StepList } from '../step-list';
import { eachLoss } from './session-loss';

const FACTS_PER_SPILL = 10_000;

/** Loss and findings together. With `spill`, a long session's losses go there in parts, and only the last part is returned. */
export function analyseSession(
  reader: SessionView,
  spill?: (losses: CompactionLoss[]) => void,
): SessionAnalysis {
  const steps = new StepList(reader);
  const findings = sessionFindings(reader, steps);
  const losses: CompactionLoss[] = [];
  let heldFacts = 0;
  let worstCut: AnalysisSummary['worstCut'] = null;
  for (const loss of eachLoss(reader, steps)) {
    const { verdict, step, headline } = loss;
    if (!worstCut || COMPACTION_VERDICTS.indexOf(verdict) < COMPACTION_VERDICTS.indexOf(worstCut.verdict))
      worstCut = { verdict, step, headline };
    losses.push(loss);
    heldFacts += loss.facts.length;
    if (!spill || heldFacts < FACTS_PER_SPILL) continue;
    spill(losses.splice(0));
    heldFacts = 0;
  }
  return { summary: summaryOf(findings, worstCut), findings, losses };
}

/** Stored like a result, so that a session that cannot be analysed is not tried over and over. */
export function failedAnalysis(message: string): SessionAnalysis {
  return { summary: { ...summaryOf([], null), failure: message }, findings: [], losses: [] };
}

function summaryOf(findings: Finding[], worstCut: AnalysisSummary['worstCut']): AnalysisSummary {
  const counts = { error: 0, warning: 0, info: 0 };
  for (const { severity } of findings) counts[severity]++;
  return {
    findings: counts,
    worstCut,
    worst: findings.toSorted(bySeverity)[0]?.title ?? null,
    failure: null,
  };
}
