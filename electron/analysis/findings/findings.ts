import { bySeverity, type Finding } from '../../../shared/model/findings';
import type { SessionReader } from '../../store/session-reader';
import { StepList } from '../step-list';
import type { Observation, Rule, RuleInput } from './rule';

/** A fault that repeats all through a long session says nothing new after this many times. */
const MAX_PER_RULE = 50;

const RULES: Rule[] = Object.values(
  import.meta.glob<Rule>('./rules/*.rule.ts', { eager: true, import: 'default' }),
);

/** In step order. */
export function sessionFindings(reader: SessionReader, steps = new StepList(reader)): Finding[] {
  const input: RuleInput = { reader, steps, compactions: reader.compactions() };
  const lineOf = (step: number): number | null => steps.get(step)?.line ?? null;
  const findings = RULES.flatMap(({ name, title, explanation, check }) =>
    worstOf([...check(input)]).map(({ severity, step, line, message, evidence = [] }): Finding => {
      // An event can come before the first step.
      const shownAt = Math.max(0, step);
      return {
        rule: name,
        title,
        severity,
        step: shownAt,
        line: line ?? lineOf(shownAt),
        message,
        explanation,
        evidence: evidence.map((it) => (it.step === undefined ? it : { line: lineOf(it.step), ...it })),
      };
    }),
  );
  return findings.sort((a, b) => a.step - b.step || bySeverity(a, b));
}

function worstOf(observations: Observation[]): Observation[] {
  if (observations.length <= MAX_PER_RULE) return observations;
  const note = { text: `This rule found ${observations.length} cases, of which ${MAX_PER_RULE} are listed.` };
  return observations
    .sort(bySeverity)
    .slice(0, MAX_PER_RULE)
    .map((it) => ({ ...it, evidence: [...(it.evidence ?? []), note] }));
}
