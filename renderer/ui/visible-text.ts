import { HIDDEN } from '../../shared/model/hidden-characters';

const SHORT_NAMES: Record<string, string> = { '\0': 'NUL', '\b': 'BS', '\r': 'CR', '\x1b': 'ESC' };

export function nameOfCharacter(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return SHORT_NAMES[character] ?? `U+${code.padStart(4, '0')}`;
}

/** Plain runs at even indexes, and one hidden character at each odd index. */
export function splitAtHidden(text: string): string[] {
  return text.split(HIDDEN);
}

/** For places that take only a string: attributes, canvases, Markdown source. */
export function visibleText(text: string): string {
  return text.replace(HIDDEN, (character) => `‹${nameOfCharacter(character)}›`);
}

/** At most `max` characters and an ellipsis, without splitting a surrogate pair. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function oneLine(text: string, max = 200): string {
  return clip(
    text
      .slice(0, 4 * max)
      .replace(/[ \t\r\n]+/g, ' ')
      .trim(),
    max,
  );
}

/** Long paths keep their last two parts, which tell them apart, where a line has little room. */
export function withShortPaths(text: string): string {
  return text.replace(/(?<![^\s"'=(])(?:~|[A-Z]:)?(?:[\\/][\w.@-]+){2,}((?:[\\/][\w.@-]+){2})/g, '…$1');
}
