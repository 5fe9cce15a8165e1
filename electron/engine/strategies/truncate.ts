import { holds, Layout } from './layout';
import type { Cut, NoRange, StrategyInput } from './strategy';

/** Drops the oldest turns, and then the oldest exchanges of the current one, until the window fits. */
export function truncateStrategy(input: StrategyInput): Cut | NoRange {
  const { messages } = input;
  const layout = new Layout(messages);
  const { bodyStart, lastUser } = layout;
  const startsTurn = (seam: number): boolean =>
    messages.slice(seam, seam + 1).some((m) => holds(m, 'prompt'));
  const seams = layout.seams.filter(
    (seam) =>
      (seam > lastUser || startsTurn(seam)) && layout.tailTokens(bodyStart, seam) < layout.tokens(bodyStart),
  );
  const lastSeam = seams.at(-1);
  if (lastSeam === undefined) {
    return { kind: 'no-range', why: 'only the last user message and the latest exchange are left' };
  }

  const room = input.roomTokens - layout.tokens(0, bodyStart);
  // A run that is asked for under the target halves the window.
  const goal = layout.tokens(bodyStart) > room ? room : layout.tokens(bodyStart) / 2;
  const seam =
    seams.find((s) => layout.stepAt(s) === input.tailFrom) ??
    seams.find((s) => layout.tailTokens(bodyStart, s) <= goal) ??
    lastSeam;
  return {
    kind: 'summary',
    head: messages.slice(0, bodyStart),
    tail: layout.tail(bodyStart, seam),
    removed: layout.span(bodyStart, seam),
    tailFrom: layout.stepAt(seam),
    tailChoices: seams.map((s) => layout.stepAt(s)),
    summary: null,
  };
}
