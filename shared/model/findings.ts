/** Worst first. Only damage to the session is an `error`. */
export const SEVERITIES = ['error', 'warning', 'info'] as const;

export type Severity = (typeof SEVERITIES)[number];

/** A figure or a passage that backs a finding, with the step to look at where there is one. */
export interface FindingEvidence {
  text: string;
  step?: number;
  line?: number | null;
}

export interface Finding {
  rule: string;
  title: string;
  severity: Severity;
  step: number;
  line: number | null;
  /** What happened here, in one sentence. */
  message: string;
  /** Why it matters and what to do about it: the same for all findings of a rule. */
  explanation: string;
  evidence: FindingEvidence[];
}

/** What the Library shows of a session's analysis. */
export interface AnalysisSummary {
  findings: Record<Severity, number>;
  /** Lost facts that were needed later, over all compactions. */
  neededFacts: number;
  /** The title of the worst finding. */
  worst: string | null;
  /** Why the session could not be analysed. */
  failure: string | null;
}

export function bySeverity(a: Pick<Finding, 'severity'>, b: Pick<Finding, 'severity'>): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}
