import { type FindMatch, MAX_FIND_MATCHES } from '../../../shared/model/search';
import { foldCase, patternOf, spansOf } from '../../../shared/model/text-match';
import { candidateSteps } from '../../store/search-index';
import type { SessionReader } from '../../store/session-reader';
import { Query } from './query';
import { ownOffsets, searchedText } from './searched-text';

/** Every occurrence of a phrase in one session. It starts at `fromStep` and wraps, in case there are too many. */
export function findInSession(
  reader: SessionReader,
  text: string,
  fromStep: number,
): { matches: FindMatch[]; more: boolean } {
  const { id } = reader.session;
  const ranges = candidateSteps(reader.store, new Query(text, true).grams(), id).get(id) ?? [];
  const wrapped = [
    ...ranges.map(({ from, to }) => ({ from: Math.max(from, fromStep), to })),
    ...ranges.map(({ from, to }) => ({ from, to: Math.min(to, fromStep - 1) })),
  ];
  const pattern = patternOf(text);
  const matches: FindMatch[] = [];
  const inOrder = (): FindMatch[] => matches.slice(0, MAX_FIND_MATCHES).sort((a, b) => a.step - b.step);
  for (const { from, to } of wrapped) {
    for (const { step, blocks } of reader.steps(from, to)) {
      blocks.forEach((content, block) => {
        const starts: number[] = [];
        for (const [start] of spansOf(pattern, foldCase(searchedText(content))))
          if (matches.length + starts.push(start) > MAX_FIND_MATCHES) break;
        if (starts.length === 0) return;
        for (const offset of ownOffsets(content, starts)) matches.push({ step, block, offset });
      });
      if (matches.length > MAX_FIND_MATCHES) return { matches: inOrder(), more: true };
    }
  }
  return { matches: inOrder(), more: false };
}
