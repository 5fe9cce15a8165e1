import { bySeverity, type Finding, type FindingEvidence } from '../../../shared/model/findings';
import { namedOnce } from '../../../shared/model/names';
import type { SessionView } from '../session-view';
import { StepList } from '../step-list';
import type { Observation, Rule, RuleInput } from './rule';

/** A fault that repeats all through a long session says nothing new after this many times. */
const MAX_PER_RULE = 50;

const RULES: Rule[] = namedOnce(
  'rule',
  Object.values(import.meta.glob<Rule>('./rules/*.rule.ts', { eager: true, import: 'default' })),
  ({ name }) => name,
);

/** In step order. */
export function sessionFindings(reader: SessionView, steps = new StepList(reader)): Finding[] {
  return findingsOf(RULES, reader, steps).sort(inOrder);
}

export function findingsByRules(reader: SessionView, names: readonly string[]): Finding[] {
  const rules = RULES.filter(({ name }) => names.includes(name));
  return findingsOf(rules, reader, new StepList(reader));
}

/** Earlier findings, with those that can change by themselves worked out again. */
export function refreshedFindings(reader: SessionView, earlier: Finding[]): Finding[] {
  const rules = RULES.filter(({ volatile }) => volatile);
  const lasting = earlier.filter(({ rule }) => !rules.some(({ name }) => name === rule));
  return [...lasting, ...findingsOf(rules, reader, new StepList(reader))].sort(inOrder);
}

function inOrder(a: Finding, b: Finding): number {
  return a.step - b.step || bySeverity(a, b);
}

function findingsOf(rules: Rule[], reader: SessionView, steps: StepList): Finding[] {
  const input: RuleInput = { reader, steps, compactions: reader.compactions() };
  const lineOf = (step: number): number | null => steps.get(step)?.line ?? null;
  const withLine = (it: FindingEvidence): FindingEvidence =>
    it.step === undefined ? it : { line: lineOf(it.step), ...it };
  return rules.flatMap(({ name, title, explanation, check }) =>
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
        evidence: evidence.filter((it) => !!it).map(withLine),
      };
    }),
  );
}

function worstOf(observations: Observation[]): Observation[] {
  if (observations.length <= MAX_PER_RULE) return observations;
  const note = { text: `This rule found ${observations.length} cases, of which ${MAX_PER_RULE} are listed.` };
  return observations
    .sort(bySeverity)
    .slice(0, MAX_PER_RULE)
    .map((it) => ({ ...it, evidence: [...(it.evidence ?? []), note] }));
}
