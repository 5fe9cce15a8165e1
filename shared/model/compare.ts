import { z } from 'zod';
import { STRATEGY_NAMES } from './compaction-settings';
import { FACT_KINDS } from './loss';
import { oneOf, wholeNumber } from './option-schemas';
import { lineNumber, stepNumber } from './places';
import { violationSchema } from './replay';
import { shrunkSchema } from './replay-subject';
import { withThousands } from './thousands';

const MAX_BUDGETS = 4;
export const LEAST_BUDGET = 1000;

export const compareOptionsShape = {
  /** None stands for one at which the session has to be compacted. */
  budgets: z
    .array(wholeNumber('A budget', LEAST_BUDGET, 100_000_000))
    .max(MAX_BUDGETS, `At most ${MAX_BUDGETS} budgets can be compared at once.`)
    .default([]),
  policies: z
    .array(oneOf('A policy', STRATEGY_NAMES))
    .min(1, 'Choose at least one policy.')
    .default([...STRATEGY_NAMES]),
};

export const compareOptionsSchema = z.object(compareOptionsShape);
export type CompareOptions = z.output<typeof compareOptionsSchema>;

/** A fact from before a cut, and the first recorded call or user message after that cut which uses it. */
const neededFactSchema = z.object({
  kind: z.enum(FACT_KINDS),
  text: z.string(),
  /** Where it last came up before the cut. */
  sourceStep: stepNumber,
  step: stepNumber,
  line: lineNumber,
});

const policyResultSchema = z.object({
  /** A strategy, `recorded`, or a subject's file or command. */
  name: z.string(),
  /** For `recorded`, the window size, where the log has one. */
  budget: z.int().nullable(),
  triggerTokens: z.int().nullable(),
  provenance: z.enum(['recorded', 'estimated', 'simulated']),
  /** These are over the model calls; null where there is none. */
  peakTokens: z.int().nullable(),
  inputTokens: z.int().nullable(),
  cachedShare: z.number().nullable(),
  /** Calls whose context exceeded the budget, which a provider would have refused. */
  callsOverBudget: z.int(),
  compactions: z.int(),
  /** The share that was in the window when needed. Null if none was needed, or a summary cannot be read. */
  neededFactsKept: z.number().nullable(),
  facts: z.record(z.enum(['kept', 'lost', 'unknown']), z.int()),
  /** The earliest of the lost ones. */
  lostFacts: z.array(neededFactSchema),
  /** See `bestOf`. */
  best: z.boolean(),
  /** The largest context at each of the comparison's `curveSteps`. */
  curve: z.array(z.int()),
  /** Only a subject has these: the first violation of each invariant in each session, and one of them shrunk. */
  violations: z.array(violationSchema.extend({ session: z.string().optional() })).optional(),
  shrunk: shrunkSchema.nullish(),
});

const comparisonSchema = z.object({
  /** `recorded` first. */
  policies: z.array(policyResultSchema),
  calls: z.int(),
  /** The same for every policy. */
  neededFacts: z.int(),
  /** Unlogged content that every simulated window carries. */
  overheadTokens: z.int(),
  /** Earlier conversation that the first call had and the log lacks. */
  unloggedHistoryTokens: z.int(),
  /** Steps that a rewind or a change of branch left behind. No row counts them. */
  abandonedSteps: z.int(),
  /** Where each run of calls starts. */
  curveSteps: z.array(stepNumber),
  /** How many steps the session had. */
  steps: z.int(),
});

const comparedSessionSchema = comparisonSchema.extend({ session: z.string(), path: z.string().nullable() });

/** One table over several sessions. A row's budget is null where each session had its own. */
const overAllSchema = comparisonSchema
  .pick({ policies: true, calls: true, neededFacts: true })
  .extend({ sessions: z.array(comparedSessionSchema) });

/** What `compare --json` prints. */
export const compareReportSchema = z
  .union([comparedSessionSchema, overAllSchema])
  .and(z.object({ shrunk: shrunkSchema.nullable() }));

export type NeededFact = z.infer<typeof neededFactSchema>;
export type PolicyResult = z.infer<typeof policyResultSchema>;
export type Comparison = z.infer<typeof comparisonSchema>;
export type ComparedSession = z.infer<typeof comparedSessionSchema>;
export type ComparisonOverAll = z.infer<typeof overAllSchema>;
export type CompareReport = z.infer<typeof compareReportSchema>;

/** For each budget, the policy that compacted, stayed within it, broke nothing and kept the most facts. Fewer input tokens break a tie. */
export function bestOf(rows: PolicyResult[]): PolicyResult[] {
  const ranked = rows
    .filter(
      ({ name, compactions, callsOverBudget, violations }) =>
        name !== 'recorded' && compactions > 0 && callsOverBudget === 0 && !violations?.length,
    )
    .sort((a, b) => b.facts.kept - a.facts.kept || (a.inputTokens ?? 0) - (b.inputTokens ?? 0));
  return ranked.filter((row) => row === ranked.find(({ budget }) => budget === row.budget));
}

/** The answer, in one sentence for each budget. */
export function compareHeadline({
  policies,
  neededFacts,
}: Pick<Comparison, 'policies' | 'neededFacts'>): string {
  const simulated = policies.filter(({ name }) => name !== 'recorded');
  const sentences = [...new Set(simulated.map(({ budget }) => budget))].map((budget) => {
    const rows = simulated.filter((row) => row.budget === budget);
    const best = rows.find((row) => row.best);
    const at = budget === null ? "At each log's own budget" : `At ${withThousands(budget)} tokens`;
    if (!best && rows.some(({ callsOverBudget }) => callsOverBudget === 0))
      return `${at}, no policy compacts within the budget.`;
    if (!best) return `${at}, no policy stays within the budget.`;
    if (neededFacts === 0)
      return `${at}, no fact is needed after a cut, and ${best.name} sends the fewest tokens.`;
    const kept = `${withThousands(best.facts.kept)} of ${withThousands(neededFacts)} needed ${neededFacts === 1 ? 'fact' : 'facts'}`;
    const isTied = rows.some(
      (row) => row !== best && row.callsOverBudget === 0 && row.facts.kept === best.facts.kept,
    );
    if (isTied)
      return `${at}, several policies keep ${kept} within the budget, and ${best.name} does so with the fewest tokens.`;
    return `${at}, ${best.name} does best within the budget: it keeps ${kept}.`;
  });
  return sentences.join(' ');
}

export const COMPARE_CAVEAT =
  "Simulated: whatever a policy's window holds, the agent's later actions are the recorded ones.";

/** What a reader has to know before trusting the figures. */
export function compareNotes({
  policies,
  overheadTokens,
  unloggedHistoryTokens,
  abandonedSteps,
}: Comparison): string[] {
  const simulated = policies.filter(({ name }) => name !== 'recorded');
  return [
    simulated.every(
      ({ compactions, peakTokens, triggerTokens }) =>
        compactions === 0 && (peakTokens ?? 0) < (triggerTokens ?? 0),
    ) && 'The session never reaches the trigger, so no policy compacted. Try a smaller budget.',
    simulated.some(({ triggerTokens }) => overheadTokens >= (triggerTokens ?? Infinity)) &&
      `Unlogged overhead (${withThousands(overheadTokens)} tokens) alone reaches a trigger, so no policy can get under it.`,
    unloggedHistoryTokens > 0 &&
      `About ${withThousands(unloggedHistoryTokens)} tokens of the first call are not in the log. They count as earlier conversation, which a policy can drop but not read or mask.`,
    abandonedSteps > 0 &&
      `Every row follows the branch that the session ended on, and leaves out ${withThousands(abandonedSteps)} abandoned ${abandonedSteps === 1 ? 'step' : 'steps'}.`,
    policies.some(({ facts }) => facts.unknown > 0) &&
      'A recorded summary is encrypted or missing, so only a lower bound is known for the facts that it kept.',
  ].filter((note) => note !== false);
}
