import type { Compaction } from '../../../shared/model/compaction';
import { type CompactionLoss, isGone, type RankedFact } from '../../../shared/model/loss';
import type { LossReport, ReportedFact } from '../../../shared/model/loss-report';
import type { SessionView } from '../session-view';
import { totalsOf } from './rank';

/** An agent may clear old results and summarize at once. No model saw the window between, so that is one cut. */
export function followsClearing(view: SessionView, step: number): boolean {
  return view.compactionAt(step)?.kind === 'summary' && view.compactionAt(step - 1)?.kind === 'micro';
}

function withClearingsJoined(view: SessionView, losses: CompactionLoss[]): CompactionLoss[] {
  const joined: CompactionLoss[] = [];
  for (const loss of losses) {
    const isJoined = joined.at(-1)?.step === loss.step - 1 && followsClearing(view, loss.step);
    const cleared = isJoined ? joined.pop()?.facts : undefined;
    if (!cleared) {
      joined.push(loss);
      continue;
    }
    const known = new Set(loss.facts.map(({ key }) => key));
    const facts = [...loss.facts, ...cleared.filter(({ key, fate }) => isGone(fate) && !known.has(key))];
    joined.push({ ...loss, facts, totals: totalsOf(facts) });
  }
  return joined;
}

export function lossReport(view: SessionView, losses: CompactionLoss[]): LossReport {
  const compactions = withClearingsJoined(view, losses).map(
    ({ step, line, facts, given: _, ...diagnosis }) => {
      const { kind, summaryState } = view.compactionAt(step) as Compaction;
      const reported = facts.map((fact) => reportedFact(view, fact));
      return { session: view.session.id, step, line, kind, summaryState, ...diagnosis, facts: reported };
    },
  );
  return { compactions };
}

export function reportedFact(view: SessionView, fact: RankedFact): ReportedFact {
  const { text, kind, fate, key, sourceStep, line, need, group, count, evidence, savedAs } = fact;
  return {
    text,
    kind,
    fate,
    key,
    sourceStep,
    line,
    lastStep: fact.lastStep,
    weight: fact.weight,
    neededAtStep: need?.step ?? null,
    neededAtLine: need?.line ?? null,
    neededBecause: need?.reason ?? null,
    costTokens: need?.tokens ?? null,
    group,
    count,
    evidence: evidence && {
      ...evidence,
      line: evidence.step === null ? null : view.lazyStep(evidence.step).line,
    },
    reversedAs: fact.reversedAs ?? null,
    failed: fact.failed ?? false,
    cleared: fact.cleared ?? false,
    saved: savedAs !== null,
    savedAs,
  };
}
