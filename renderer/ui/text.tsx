import type { ReactNode } from 'react';
import { clip, nameOfCharacter, splitAtHidden, visibleText } from './visible-text';

/** Beyond this many hidden characters, an element for each would be slow. */
const MAX_MARKED = 500;

/** Text from a log: always text, cut at `max` characters, with hidden characters shown. */
export function SafeText({ text, max = 200_000 }: { text: string; max?: number }): ReactNode {
  const shown = clip(text, max);
  const parts = splitAtHidden(shown);
  if (parts.length === 1) return shown;
  if (parts.length > 2 * MAX_MARKED) return visibleText(shown);
  return parts.map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: the parts have no identity but their place
      <span key={index} className="hidden-character">
        {nameOfCharacter(part)}
      </span>
    ),
  );
}

/** Text from a log in a monospaced box, with its line breaks kept. */
export function CodeBlock({ text }: { text: string }): ReactNode {
  return (
    <pre className="code pre">
      <SafeText text={text} />
    </pre>
  );
}
