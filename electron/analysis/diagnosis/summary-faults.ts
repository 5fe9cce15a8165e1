import type { Compaction } from '../../../shared/model/compaction';
import type { SummaryFault } from '../../../shared/model/diagnosis';
import type { JudgedFact } from '../../../shared/model/loss';
import { oneLine } from '../../support/text';
import { momentsOf } from '../actions/moments';
import { statementsIn } from '../facts/instructions';
import { findingsByRules } from '../findings/findings';
import { chainBreaks } from '../resume';
import type { SessionView } from '../session-view';
import { sharedTerms, termsOf } from '../text/terms';
import { windowSteps } from '../window';

/** Findings that leave a summary without what it should cover. */
const RUINS_A_SUMMARY = ['empty-summary', 'placeholder-summary', 'uncovered-messages'];
/** How far from a start or a cut the first model call is looked for. */
const OPENING_STEPS = 12;

/** Gives what is wrong with each summary itself, whatever came after it. */
export function summaryFaults(
  view: SessionView,
): (compaction: Compaction, facts: readonly JudgedFact[]) => SummaryFault[] {
  const opening = [...view.stepInfos(0, OPENING_STEPS)].find(({ type }) => type !== 'system')?.type;
  const lacksItsStart = opening !== 'user' || view.epochs().some(({ reason }) => reason === 'excerpt');
  const broken = new Map<number, SummaryFault>();
  for (const { step, line, cost } of chainBreaks(view)) {
    if (!cost?.skipsTurn || cost.summary === null) continue;
    const message = `The summary was written from ${cost.reached} of ${cost.total} messages, because the agent was resumed and the parent chain breaks at line ${line}.`;
    broken.set(cost.summary, { kind: 'broken-summary', step, line, message });
  }
  for (const { severity, step, line, message } of findingsByRules(view, RUINS_A_SUMMARY))
    if (severity === 'error' && !broken.has(step))
      broken.set(step, { kind: 'broken-summary', step, line, message });
  return (compaction, facts) => {
    const fault = broken.get(compaction.step);
    return [
      ...(fault ? [fault] : []),
      ...reversedRules(facts),
      ...(lacksItsStart ? [] : inventedRules(view, compaction)),
    ];
  };
}

function reversedRules(facts: readonly JudgedFact[]): SummaryFault[] {
  return facts.flatMap(({ text, reversedAs, sourceStep: step, line }) => {
    if (!reversedAs) return [];
    const message = `The summary turns the rule “${text}” round: “${oneLine(reversedAs, 160)}”`;
    return { kind: 'reversed-rule', step, line, message };
  });
}

const USER_SAID = String.raw`\buser(?:'s)?\s+(?:\w+ly\s+)?`;
const QUOTE = new RegExp(
  String.raw`${USER_SAID}(?:said|says|stated|wrote|asked|requested|instructed|insisted|noted|told \w+|words|instruction|rule|feedback)\b[^"“\n]{0,24}["“]([^"”\n]{12,400})["”]`,
  'gi',
);
const RULE = new RegExp(
  String.raw`${USER_SAID}(?:said|stated|instructed|insisted|requires?|required|wants|asked|told \w+|instructions?|rules?|preferences?|constraints?)\b[^.\n"“]{0,30}?\b((?:never|always|do not|don't|not to)\b[^.\n]{8,200})`,
  'gi',
);
const USER_LIST = /^.{0,12}(?:all )?user messages\b.{0,40}\n((?:[ \t]*(?:[-*]|\d+\.) .*\n)+)/im;
const LISTED_QUOTE = /^[ \t]*(?:[-*]|\d+\.) ["“]([^"”\n]{12,400})["”]/gm;
const LEAST_TERMS = 3;
/** A summary rewords freely, so a claim is invented only if most of its words are nowhere in what the user sent. */
const FOUND_SHARE = 0.5;
/** More than any system prompt: the log must have begun in mid-conversation. */
const MAX_UNLOGGED_TOKENS = 60_000;

function inventedRules(view: SessionView, { step, line, summaryState }: Compaction): SummaryFault[] {
  const summary = summaryState === 'readable' ? (view.summaryText(step) ?? '') : '';
  const claimsOf = (pattern: RegExp, text: string): string[] =>
    Array.from(text.matchAll(pattern), ([, claim = '']) => claim);
  // A resumed session's first request can lie in an earlier file.
  const listed = claimsOf(LISTED_QUOTE, USER_LIST.exec(summary)?.[1] ?? '').filter(
    (claim, at) => at > 0 || statementsIn(claim).some(({ type }) => type === 'rule'),
  );
  const claims = [...claimsOf(QUOTE, summary), ...claimsOf(RULE, summary), ...listed];
  const heard = claims.length > 0 ? termsSentBefore(view, step) : null;
  if (!heard) return [];
  return [...new Set(claims)].flatMap((claim) => {
    // Square brackets hold the summarizer's own remarks.
    const terms = termsOf(claim.replace(/\[[^\]]*\]/g, ' '));
    if (terms.size < LEAST_TERMS || sharedTerms(terms, heard) >= terms.size * FOUND_SHARE) return [];
    const message = `The summary gives “${oneLine(claim, 160)}” as the user's, and no message of the user's holds it.`;
    return { kind: 'invented-rule' as const, step, line, message };
  });
}

/** The words of all that the summarizer could take for the user's. Null if the log does not show all of it. */
function termsSentBefore(view: SessionView, step: number): Set<string> | null {
  if (step === 0 || (view.sizeAt(step - 1).unlogged ?? 0) > MAX_UNLOGGED_TOKENS) return null;
  const steps = Array.from(windowSteps(view, view.compactionWindows(step).before), ([one]) => one);
  const texts = momentsOf(steps).flatMap((moment) => (moment.type === 'user' ? moment.text : []));
  for (const { step: held, type, blocks, textOf } of steps) {
    if (type === 'compaction' && view.compactionAt(held)?.summaryState === 'missing') return null;
    for (const [at, { kind, unreadable }] of blocks.entries()) {
      if (kind === 'summary' && unreadable) return null;
      if (kind === 'summary' || kind === 'injected' || kind === 'system') texts.push(textOf(at));
    }
  }
  // The summarizer is told the pins, and has read the restore notes, where the log shows neither.
  texts.push(...view.pins(), ...view.givenBack().map(({ text }) => text));
  // What the user typed after `/compact` is logged only after the summary that it steered.
  for (const { type, blocks, textOf } of view.stepInfos(step + 1, step + OPENING_STEPS)) {
    if (type === 'assistant') break;
    for (const [at, { kind }] of blocks.entries()) if (kind === 'injected') texts.push(textOf(at));
  }
  return termsOf(texts.join('\n'));
}
