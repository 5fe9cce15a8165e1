import { type Evidence, FACT_KINDS, type Fact, type Fate, type RankedFact } from '../../../shared/model/loss';
import { FILE_KEY, type Mention } from './mentions';

/** Merges mentions, given in step order, into `earlier` facts and each other. */
export function collectFacts(mentions: Iterable<Mention>, earlier: readonly Fact[] = []): Fact[] {
  const facts = new Map(earlier.map((fact) => [fact.key, { ...fact }]));
  for (const mention of mentions) {
    if (mention.closed) facts.delete(mention.key);
    if (!statesFact(mention)) continue;
    const fact = facts.get(mention.key);
    if (fact) merge(fact, mention);
    else facts.set(mention.key, newFact(mention));
  }
  return [...facts.values()];
}

/** A read or an edit that failed tells nothing about its file. */
export function statesFact(mention: Mention): boolean {
  return (
    mention.by !== 'argument' && !mention.closed && !(mention.failed && mention.key.startsWith(FILE_KEY))
  );
}

/**
 * A copy with its fate, not yet ranked. It is spelled out, with room for the rank, because a long
 * session has 100,000 facts and spreading them took a tenth of the whole analysis.
 */
export function withFate(fact: Fact, fate: Fate, evidence: Evidence | null): RankedFact {
  const { kind, text, key, sourceStep, line, lastStep, count, weight, failed, cleared } = fact;
  return {
    kind,
    text,
    key,
    sourceStep,
    line,
    lastStep,
    count,
    weight,
    failed,
    cleared,
    fate,
    evidence,
    need: null,
    group: 'other',
    savedAs: null,
  };
}

function newFact({ kind, key, text, step, line, weight, failed }: Mention): Fact {
  const fact: Fact = { kind, text, key, sourceStep: step, line, lastStep: step, count: 1, weight };
  if (kind === 'command' && failed) fact.failed = true;
  return fact;
}

function merge(fact: Fact, mention: Mention): void {
  // A file that was named, then read, then edited is an edited file, and its source is the edit.
  if (FACT_KINDS.indexOf(mention.kind) < FACT_KINDS.indexOf(fact.kind)) {
    fact.kind = mention.kind;
    fact.sourceStep = mention.step;
    fact.line = mention.line;
  }
  if (fact.key.startsWith(FILE_KEY) && mention.text.length > fact.text.length) fact.text = mention.text;
  if (mention.step !== fact.lastStep) fact.count++;
  fact.lastStep = Math.max(fact.lastStep, mention.step);
  fact.weight = Math.max(fact.weight, mention.weight);
  if (fact.kind === 'command' && mention.failed !== undefined) fact.failed = mention.failed;
}
