import { blockText } from '../../../shared/model/content';
import type { Evidence, Fact, Fate } from '../../../shared/model/loss';
import type { Step } from '../../../shared/model/step';
import { foldCase } from '../../../shared/model/text-match';
import { baseName } from '../actions/paths';
import { FILE_KEY } from '../facts/mentions';
import { TextMatcher } from './matcher';

/** A mere wish or a correction is too loosely worded to tell that a summary says its opposite. */
const FIRM_RULE_WEIGHT = 0.7;

/** Part of a window, in which a fact may live on. */
export interface HeldText {
  /** The fate of a fact that is found here. */
  fate: 'kept' | 'summarized';
  /** False for a summary that is encrypted or missing from the log. */
  readable: boolean;
  /** `sharedNames` are file names that several files of the session have. */
  find(fact: Fact, sharedNames: ReadonlySet<string>): Evidence | null;
  /** The passage that says the opposite of a rule. */
  reversal?(rule: Fact): string | null;
}

export interface Judgement {
  fact: Fact;
  fate: Fate;
  evidence: Evidence | null;
  reversedAs?: string | undefined;
}

/** Whether a window still holds a fact. Loss, review and compare all end here. */
export function judge(fact: Fact, window: Iterable<HeldText>, sharedNames: ReadonlySet<string>): Judgement {
  let fate: Fate = 'lost';
  let reversedAs: string | undefined;
  for (const text of window) {
    const evidence = text.find(fact, sharedNames);
    if (evidence) return { fact, fate: text.fate, evidence };
    if (!text.readable) fate = 'unknown';
    if (fact.kind === 'instruction' && fact.weight >= FIRM_RULE_WEIGHT)
      reversedAs ??= text.reversal?.(fact) ?? undefined;
  }
  return { fact, fate, evidence: null, reversedAs };
}

/** What some summaries make of a text, which no step has to state in these words. */
export function fateIn(summaries: HeldText[], sought: Pick<Fact, 'kind' | 'text'>): Exclude<Fate, 'kept'> {
  const key = (sought.kind.startsWith('file-') ? FILE_KEY : `${sought.kind}:`) + sought.text;
  const fact = { ...sought, key, sourceStep: 0, line: null, lastStep: 0, count: 1, weight: 1 };
  const { fate } = judge(fact, summaries, new Set());
  return fate === 'kept' ? 'summarized' : fate;
}

export function judgeAll(facts: readonly Fact[], window: readonly HeldText[]): Judgement[] {
  const sharedNames = sharedFileNames(facts);
  return facts.map((fact) => judge(fact, window, sharedNames));
}

/** A summary may put a sentence in other words. Null stands for one that cannot be read. */
export function heldSummary(text: string | null, step: number | null = null): HeldText {
  const matcher = text ? new TextMatcher(text) : null;
  return {
    fate: 'summarized',
    readable: text !== null,
    reversal: (rule) => matcher?.reversal(rule) ?? null,
    find(fact, sharedNames) {
      const passage = matcher?.mention(fact, sharedNames) ?? null;
      return passage === null ? null : { step, text: passage };
    },
  };
}

/** Messages have to quote a fact. They are read when first needed, as one text, which is far cheaper to search. */
export function heldMessages(steps: Iterable<Pick<Step, 'step' | 'blocks'>>): HeldText {
  const parts: { step: number; end: number }[] = [];
  let matcher: TextMatcher | undefined;
  const read = (): TextMatcher => {
    const texts = Array.from(steps, ({ step, blocks }) => {
      const text = blocks.map(blockText).join('\n');
      parts.push({ step, end: (parts.at(-1)?.end ?? 0) + text.length + 1 });
      return text;
    });
    return new TextMatcher(texts.join('\n'));
  };
  return {
    fate: 'kept',
    readable: true,
    find(fact, sharedNames) {
      // The call that names a cleared output does not bring that output back.
      if (fact.cleared) return null;
      matcher ??= read();
      // Many agents keep nothing beside the summary.
      const text = matcher.isBlank ? null : matcher.quote(fact, sharedNames);
      if (text === null) return null;
      const at = matcher.lastMatchOffset;
      return { step: parts.find(({ end }) => at < end)?.step ?? null, text };
    },
  };
}

export function sharedFileNames(facts: readonly Fact[]): Set<string> {
  const seen = new Set<string>();
  const shared = new Set<string>();
  for (const { key, text } of facts) {
    if (!key.startsWith(FILE_KEY)) continue;
    const name = foldCase(baseName(text));
    (seen.has(name) ? shared : seen).add(name);
  }
  return shared;
}
