import type { CheckedInputOf } from '../../../shared/api/contract';
import { type FindMatch, type FindPage, MAX_FIND_MATCHES } from '../../../shared/model/search';
import { foldCase, patternOf, spansOf } from '../../../shared/model/text-match';
import type { StepRange } from '../../../shared/model/window';
import { Query } from './query';
import { type Library, PAGE_MS } from './search';
import { ownOffsets, searchedText } from './searched-text';

/** Occurrences of a phrase in one session. It starts at `fromStep` and wraps, so that the nearest come first. */
export function findInSession(
  library: Library,
  { id, text, fromStep, after }: CheckedInputOf<'search.inSession'>,
  pageMs: number = PAGE_MS,
): FindPage {
  const reader = library.open(id);
  const ranges = library.candidates(new Query(text, true).grams(), id).get(id) ?? [];
  const within = (first: number, last: number): StepRange[] =>
    ranges.map(({ from, to }) => ({ from: Math.max(from, first), to: Math.min(to, last) }));
  const start = after ?? fromStep;
  const left =
    start < fromStep
      ? within(start, fromStep - 1)
      : [...within(start, Number.POSITIVE_INFINITY), ...within(0, fromStep - 1)];
  const pattern = patternOf(text);
  const matches: FindMatch[] = [];
  let deadline: number | undefined;
  for (const { from, to } of left) {
    for (const { step, blocks } of reader.steps(from, to)) {
      const isLate = deadline !== undefined && performance.now() >= deadline;
      if (isLate || matches.length >= MAX_FIND_MATCHES) return { matches, next: step };
      deadline ??= performance.now() + pageMs;
      blocks.forEach((content, block) => {
        const starts: number[] = [];
        for (const [offset] of spansOf(pattern, foldCase(searchedText(content))))
          if (matches.length + starts.push(offset) >= MAX_FIND_MATCHES) break;
        if (starts.length === 0) return;
        for (const offset of ownOffsets(content, starts)) matches.push({ step, block, offset });
      });
    }
  }
  return { matches, next: null };
}
