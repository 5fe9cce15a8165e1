import type { Compaction } from '../../../shared/model/compaction';
import type { FindingEvidence, Severity } from '../../../shared/model/findings';
import { formatTokens } from '../format-tokens';
import type { SessionView } from '../session-view';
import type { StepList } from '../step-list';

/** What every rule is given. It is read once for all of them. */
export interface RuleInput {
  reader: SessionView;
  /** Texts cost a parse: ask only for those that matter. */
  steps: StepList;
  compactions: readonly Compaction[];
}

export interface Observation {
  severity: Severity;
  step: number;
  /** For something that happened between steps; otherwise the step's own line is used. */
  line?: number | null;
  message: string;
  /** What is false or missing is left out. */
  evidence?: (FindingEvidence | false | undefined)[];
}

/** The default export of a `rules/<name>.rule.ts` file, which is all that it takes to add one. */
export interface Rule {
  name: string;
  title: string;
  explanation: string;
  /** Its result can change with nothing written: as time passes, or a process ends. */
  volatile?: true;
  check(input: RuleInput): Iterable<Observation>;
}

export function tokens(count: number): string {
  return `${formatTokens(count)} tokens`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}
