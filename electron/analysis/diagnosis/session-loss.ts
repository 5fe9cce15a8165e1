import { markOf } from '../../../shared/model/given-back';
import type { CompactionLoss } from '../../../shared/model/loss';
import type { LazyStep } from '../../../shared/model/step';
import { MomentReader } from '../actions/moments';
import { notesGivenAfter } from '../given-back';
import { Holdings } from '../holdings';
import type { SessionView } from '../session-view';
import { FactLedger } from './fact-ledger';
import { HarmFinder } from './harm-finder';
import { summaryFaults } from './summary-faults';
import { diagnosisOf } from './verdict';

/** The diagnosis of each compaction of a session, in step order. */
export function sessionLoss(view: SessionView): CompactionLoss[] {
  return [...eachLoss(view, view.stepInfos())];
}

/** Reads the session once, and holds only the last few windows of it. */
export function* eachLoss(view: SessionView, steps: Iterable<LazyStep>): Generator<CompactionLoss> {
  const compactions = new Map(view.compactions().map((compaction) => [compaction.step, compaction]));
  if (compactions.size === 0) return;
  const epochs = new Map(view.epochs().map((epoch) => [epoch.firstStep, epoch]));
  const [reader, ledger, harms] = [new MomentReader(), new FactLedger(view), new HarmFinder(view)];
  const faultsOf = summaryFaults(view);
  const givenAfter = notesGivenAfter(view);
  const callsBefore = new Map<number, number>();
  let calls = 0;

  function* report(isAtEnd: boolean): Generator<CompactionLoss> {
    for (const [compaction, facts] of ledger.settle(isAtEnd)) {
      const callsAfter = isAtEnd ? calls - (callsBefore.get(compaction.step) ?? 0) : Infinity;
      callsBefore.delete(compaction.step);
      const faults = faultsOf(compaction, facts.facts);
      const given = compaction.kind === 'summary' ? givenAfter(compaction.step).map(markOf) : [];
      const diagnosis = diagnosisOf(harms.take(compaction.step), faults, callsAfter);
      yield { ...facts, ...diagnosis, ...(given.length > 0 && { given }) };
    }
  }

  for (const step of steps) {
    const [compaction, epoch] = [compactions.get(step.step), epochs.get(step.step)];
    if (compaction) {
      const { before, after } = view.compactionWindows(step.step);
      harms.cut(compaction, new Holdings(before), new Holdings(after));
      callsBefore.set(compaction.step, calls);
    }
    if (epoch) harms.enter(epoch);
    if (step.type === 'assistant' && step.sent) calls++;
    const moments = reader.read(step);
    ledger.add(step, moments);
    for (const moment of moments) harms.see(moment);
    if (compaction?.kind === 'summary') yield* report(false);
  }
  yield* report(true);
}
