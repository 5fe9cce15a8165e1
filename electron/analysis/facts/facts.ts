import { FACT_KINDS, type Fact } from '../../../shared/model/loss';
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
