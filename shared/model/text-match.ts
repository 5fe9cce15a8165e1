/** Lower case of the same length, so that an offset in it is an offset in the original. */
export function foldCase(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');
}

export type TextSpan = [start: number, end: number];

export function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** In lower case, with accents composed and, where that differs, decomposed as macOS writes file names. */
export function spellingsOf(text: string): string[] {
  return [...new Set([text, text.normalize('NFC'), text.normalize('NFD')].map(foldCase))];
}

/** Matches `text`, which must not be blank, in folded text. Any white space stands for any other. */
export function patternOf(text: string): RegExp {
  const escaped = (word: string): string => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const spellings = spellingsOf(text).map((spelling) => wordsOf(spelling).map(escaped).join('\\s+'));
  return new RegExp(spellings.join('|'), 'g');
}

export function* spansOf(pattern: RegExp, folded: string): Generator<TextSpan> {
  for (const { index, 0: found } of folded.matchAll(pattern)) yield [index, index + found.length];
}
