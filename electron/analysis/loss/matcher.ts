import type { Fact } from '../../../shared/model/loss';
import { foldCase } from '../../../shared/model/text-match';
import { oneLine } from '../../support/text';
import { FIGURE_KEY, FILE_KEY } from './mentions';
import { baseName } from './paths';
import { dropsProhibition } from './prohibitions';
import { isDense, termsOf } from './terms';
import { passageAround } from './text';

const WORD_CHARACTER = /\w/;
const WORDS = /\w+/g;
const PATH_BEFORE = /[\w.~/-]*$/;
const COMMON_FILE =
  /^(?:index|main|mod|lib|init|__init__|types?|utils?|config|page|route|skill|readme)\.\w+$/;
const THOUSANDS = /(?<=^\d+)(?=(?:\d{3})+$)/g;
const MAX_OCCURRENCES_TRIED = 200;
const MAX_PASSAGE_CHARS = 400;
/** The share of a sentence's content words that one passage must have. */
const NEEDED_SHARE = { spaced: 0.55, inflected: 0.5, dense: 0.45, error: 0.7 };
/** Slavic verbs change their stems as well as their endings. */
const CYRILLIC = /[\u0400-\u04ff]/;
const LIST_ITEM = /^\s{0,12}(?:[-*•]|\d{1,3}[.)])\s/;
const HEADING = /^#.{1,80}$|^.{1,80}[:：]\**$/;

interface PassageIndex {
  passages: string[];
  /** For each passage in a list, the line that opens the list. */
  headings: string[];
  byTerm: Map<string, number[]>;
  /** Room for one search to count each passage's terms in. */
  hits: Uint16Array;
}

/** Looks for facts in one text. Each method returns the passage that matches, or null. */
export class TextMatcher {
  /** Where the last quote that was found starts. */
  lastMatchOffset = 0;
  private readonly text: string;
  private readonly folded: string;
  private index: PassageIndex | undefined;
  private words: Set<string> | undefined;

  constructor(text: string) {
    this.text = text;
    this.folded = foldCase(text).replaceAll('\\', '/');
  }

  /** The fact word for word. `sharedNames` are file names that several files of the session have. */
  quote(fact: Fact, sharedNames: ReadonlySet<string>): string | null {
    if (fact.key.startsWith(FILE_KEY)) return this.findPath(fact.text, sharedNames);
    if (fact.key.startsWith(FIGURE_KEY)) return this.findFigure(fact);
    return this.findExact(fact.text.replace(/[….!?。]$/, ''));
  }

  /** The fact word for word or, if it is a sentence, in other words. */
  mention(fact: Fact, sharedNames: ReadonlySet<string>): string | null {
    const quoted = this.quote(fact, sharedNames);
    if (quoted !== null) return quoted;
    switch (fact.kind) {
      case 'instruction':
      case 'request':
      case 'task':
        return this.findWords(fact.text, neededShareOf(fact.text));
      case 'error':
        return this.findWords(fact.text.replace(/\S{0,300}\/\S{0,300}|\d+/g, ' '), NEEDED_SHARE.error);
      case 'url':
        return this.findExact(fact.text.replace(/^https?:\/\/(?:www\.)?|\/$/g, ''));
      case 'command':
      case 'search':
        return this.findParts(fact.text.split(fact.kind === 'search' ? /\\?\|/ : ' && '));
      default:
        return null;
    }
  }

  private *occurrences(needle: string): Generator<number> {
    if (needle === '' || !this.hasWordsOf(needle)) return;
    const guardsStart = WORD_CHARACTER.test(needle.charAt(0));
    const guardsEnd = WORD_CHARACTER.test(needle.charAt(needle.length - 1));
    let at = this.folded.indexOf(needle);
    for (let tried = 0; at !== -1 && tried < MAX_OCCURRENCES_TRIED; tried++) {
      const joinedBefore = guardsStart && WORD_CHARACTER.test(this.folded.charAt(at - 1));
      const joinedAfter = guardsEnd && WORD_CHARACTER.test(this.folded.charAt(at + needle.length));
      this.lastMatchOffset = at;
      if (!joinedBefore && !joinedAfter) yield at;
      at = this.folded.indexOf(needle, at + 1);
    }
  }

  /** Most facts are absent, which their words show far sooner than a scan of the text. */
  private hasWordsOf(needle: string): boolean {
    this.words ??= new Set(this.folded.match(WORDS));
    const { words } = this;
    return (needle.match(WORDS) ?? []).every((word) => words.has(word));
  }

  private findExact(phrase: string): string | null {
    for (const at of this.occurrences(foldCase(phrase).replaceAll('\\', '/'))) {
      return passageAround(this.text, at, phrase.length);
    }
    return null;
  }

  private findParts(parts: string[]): string | null {
    const passages = parts.length > 1 ? parts.map((part) => this.findExact(part.trim())) : [];
    return passages.includes(null) ? null : (passages[0] ?? null);
  }

  /** A short number turns up anywhere, so it needs a word of its context beside it. */
  private findFigure({ key, text }: Fact): string | null {
    const value = key.slice(FIGURE_KEY.length);
    const context = [...termsOf(text.replace(value, ' '))];
    const unit = foldCase(text.slice(text.lastIndexOf(value) + value.length).trim());
    const numbers = [value, value.replaceAll(',', ''), value.replace(THOUSANDS, ',')];
    for (const spelling of new Set(numbers.flatMap((number) => [number + unit, `v${number}`, number]))) {
      for (const at of this.occurrences(spelling)) {
        const passage = passageAround(this.text, at, spelling.length);
        if (spelling.length > 3 || context.length === 0) return passage;
        const near = termsOf(passage);
        if (context.some((term) => near.has(term))) return passage;
      }
    }
    return null;
  }

  /** The folders written before the name must be the file's own; a common name needs one. */
  private findPath(path: string, sharedNames: ReadonlySet<string>): string | null {
    const whole = foldCase(path);
    const name = baseName(whole);
    const needsFolder = whole !== name && sharedNames.has(name) && COMMON_FILE.test(name);
    for (const at of this.occurrences(name)) {
      const lead = PATH_BEFORE.exec(this.folded.slice(Math.max(0, at - 120), at))?.[0] ?? '';
      if (lead !== '' && !lead.endsWith('/')) continue;
      const folders = lead.replace(/^.*\.\.\.\/|^[.~/]+/, '');
      const written = `/${folders}${name}`;
      const fits = `/${whole}`.endsWith(written) || written.endsWith(`/${whole}`);
      if (folders === '' ? !needsFolder : fits) {
        return passageAround(this.text, at - lead.length, lead.length + name.length);
      }
    }
    return null;
  }

  private findWords(sentence: string, neededShare: number): string | null {
    const terms = [...termsOf(sentence)];
    const { passages, headings, byTerm, hits } = this.indexed();
    // "Port 5433" is not preserved by "port 5432".
    if (terms.some((term) => !byTerm.has(term) && /^\d{2,}$/.test(term))) return null;
    const needed = Math.max(1, Math.min(2, terms.length), Math.ceil(terms.length * neededShare));
    const enough: number[] = [];
    hits.fill(0);
    for (const term of terms) {
      for (const passage of byTerm.get(term) ?? [])
        if (++(hits[passage] as number) === needed) enough.push(passage);
    }
    const best = enough
      .sort((a, b) => (hits[b] as number) - (hits[a] as number) || a - b)
      .find(
        (passage) => !dropsProhibition(sentence, passages[passage] as string, headings[passage] as string),
      );
    return best === undefined ? null : oneLine(passages[best] as string, MAX_PASSAGE_CHARS);
  }

  private indexed(): PassageIndex {
    if (this.index) return this.index;
    const passages = this.text.split('\n').flatMap(passagesOf);
    const byTerm = new Map<string, number[]>();
    passages.forEach((passage, number) => {
      for (const term of termsOf(passage)) {
        const found = byTerm.get(term);
        if (!found) byTerm.set(term, [number]);
        else if (found.length < MAX_OCCURRENCES_TRIED) found.push(number);
      }
    });
    this.index = { passages, headings: headingsOf(passages), byTerm, hits: new Uint16Array(passages.length) };
    return this.index;
  }
}

function neededShareOf(sentence: string): number {
  if (isDense(sentence)) return NEEDED_SHARE.dense;
  return CYRILLIC.test(sentence) ? NEEDED_SHARE.inflected : NEEDED_SHARE.spaced;
}

function headingsOf(passages: string[]): string[] {
  let heading = '';
  return passages.map((passage) => {
    if (LIST_ITEM.test(passage)) return heading;
    heading = HEADING.test(passage.trim()) ? passage : '';
    return '';
  });
}

/** Words that lie far apart in a paragraph are no mention, so a long line is cut into overlapping parts. */
function passagesOf(line: string): string[] {
  if (line.length <= MAX_PASSAGE_CHARS) return line.trim() === '' ? [] : [line];
  const parts: string[] = [];
  for (let at = 0; at < line.length - MAX_PASSAGE_CHARS / 2; at += MAX_PASSAGE_CHARS / 2) {
    parts.push(line.slice(at, at + MAX_PASSAGE_CHARS).toWellFormed());
  }
  return parts;
}
