import type { SearchHit } from '../../../shared/model/search';
import {
  foldCase,
  patternOf,
  spansOf,
  spellingsOf,
  type TextSpan,
  wordsOf,
} from '../../../shared/model/text-match';
import { gramsOf } from './grams';

/** More grams than this narrow nothing further, and each costs a look-up. */
const MAX_GRAMS = 48;
const LEAD_LENGTH = 60;
const SNIPPET_LENGTH = 240;

/** What to look for: the text as it was typed (`exact`), or all its words where that is absent. */
export class Query {
  private readonly phrase: RegExp;
  private readonly parts: RegExp[];

  constructor(
    private readonly text: string,
    private readonly exact: boolean,
  ) {
    this.phrase = patternOf(text);
    // The longest word is the likeliest to be missing, and the best to show.
    const words = wordsOf(text).sort((a, b) => b.length - a.length);
    this.parts = exact ? [this.phrase] : words.map(patternOf);
  }

  /** For each way to spell it, grams that a matching text must have. */
  grams(): string[][] {
    return spellingsOf(this.text).map((spelling) => {
      const grams = wordsOf(gramsOf(this.exact ? [spelling] : wordsOf(spelling)));
      const stride = Math.ceil(grams.length / MAX_GRAMS);
      return grams.filter((_, index) => index % stride === 0);
    });
  }

  /** Null where the text does not match. */
  snippetOf(text: string): Pick<SearchHit, 'snippet' | 'marks'> | null {
    const folded = foldCase(text);
    if (this.parts.some((part) => folded.search(part) < 0)) return null;
    if (!this.exact && folded.search(this.phrase) >= 0) return null;
    const [start, end] = spansOf(this.parts[0] as RegExp, folded).next().value as TextSpan;
    const from = Math.max(0, start - LEAD_LENGTH);
    const to = Math.max(end, from + SNIPPET_LENGTH);
    const line = text
      .slice(from, to)
      .replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '')
      .replace(/\s+/g, ' ')
      .trim();
    const snippet = `${from > 0 ? '…' : ''}${line}${to < text.length ? '…' : ''}`;
    const anyPart = new RegExp(this.parts.map(({ source }) => source).join('|'), 'g');
    return { snippet, marks: [...spansOf(anyPart, foldCase(snippet))] };
  }
}
