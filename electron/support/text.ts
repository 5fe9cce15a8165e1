/** Scripts that put no space between words. Each character is indexed as a word. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;

/** The first `length` UTF-16 units, or one fewer where that would part a surrogate pair. */
export function textStart(text: string, length: number): string {
  if (text.length <= length) return text;
  const last = text.charCodeAt(length - 1);
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? length - 1 : length);
}

/** The start of a text as one well-formed line of at most `length` units, with … where it was cut. */
export function oneLine(text: string, length: number): string {
  const start = textStart(text.trimStart(), length * 4);
  const line = start
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trimEnd()
    .toWellFormed();
  const whole = line.length <= length && start.length === text.trimStart().length;
  return whole ? line : `${textStart(line, length - 1).trimEnd()}…`;
}
