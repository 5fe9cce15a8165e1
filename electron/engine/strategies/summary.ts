import { holds, Layout, tailBudget } from './layout';
import { type Cut, type NoRange, type StrategyInput, tokensOf } from './strategy';

/** Less than this cannot hold a heading and a sentence. */
const MIN_SUMMARY_TOKENS = 48;

/** Replaces the span between the first messages and a recent tail by one summary. */
export function summaryStrategy(input: StrategyInput): Cut | NoRange {
  const { settings, targetTokens } = input;
  const wantedTokens = Math.min(settings.maxSummaryTokens, targetTokens * settings.summaryShareOfTarget);
  return cutForSummary(input, { headMessages: settings.headMessages, wantedTokens });
}

export function cutForSummary(
  input: StrategyInput,
  { headMessages, wantedTokens }: { headMessages: number; wantedTokens: number },
): Cut | NoRange {
  const { messages } = input;
  const layout = new Layout(messages);
  const isFirst = !messages.some((message) => holds(message, 'summary'));
  const headEnd = isFirst
    ? (layout.seams.find((seam) => seam >= layout.bodyStart + headMessages) ?? messages.length)
    : layout.bodyStart;
  const spanTokens = (seam: number): number => layout.tokens(headEnd) - layout.tailTokens(headEnd, seam);
  const spanLength = (seam: number): number =>
    seam - headEnd - (headEnd <= layout.lastUser && layout.lastUser < seam ? 1 : 0);
  const seams = layout.seams.filter(
    (seam) => spanLength(seam) >= 2 && spanTokens(seam) >= 2 * MIN_SUMMARY_TOKENS,
  );
  const lastSeam = seams.at(-1);
  if (lastSeam === undefined) return { kind: 'no-range', why: whyNoSpan(layout, headEnd) };

  const room = input.roomTokens - layout.tokens(0, headEnd);
  const fits = (seam: number): boolean =>
    layout.tokens(seam) <= tailBudget(input) && layout.tailTokens(headEnd, seam) + wantedTokens <= room;
  const seam = seams.find((s) => layout.stepAt(s) === input.tailFrom) ?? seams.find(fits) ?? lastSeam;

  const tail = layout.tail(headEnd, seam);
  const left = room - tokensOf(tail);
  // Where the target is out of reach anyway, starving the summary would only lose more.
  const allowed = left >= MIN_SUMMARY_TOKENS ? Math.min(left, wantedTokens) : wantedTokens;
  const budgetTokens = Math.floor(Math.min(Math.max(allowed, MIN_SUMMARY_TOKENS), spanTokens(seam) / 2));
  return {
    kind: 'summary',
    head: messages.slice(0, headEnd),
    tail,
    removed: layout.span(headEnd, seam),
    tailFrom: layout.stepAt(seam),
    tailChoices: seams.map((s) => layout.stepAt(s)),
    summary: { budgetTokens },
  };
}

function whyNoSpan(layout: Layout, headEnd: number): string {
  const count = layout.messages.length - layout.bodyStart;
  const kept =
    headEnd > layout.bodyStart ? 'the first messages, the last user message' : 'the last user message';
  return `the window has ${count} ${count === 1 ? 'message' : 'messages'}, and too little is left to summarize once ${kept} and the latest exchange are kept`;
}
