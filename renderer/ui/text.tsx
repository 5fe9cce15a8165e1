import type { ElementType, HTMLAttributes, ReactNode } from 'react';
import { clip, nameOfCharacter, splitAtHidden, visibleText } from './visible-text';

/** Beyond this many hidden characters, an element for each would be slow. */
const MAX_MARKED = 500;

interface SafeTextProps extends HTMLAttributes<HTMLElement> {
  text: string;
  max?: number;
  /** An element to put it in, which takes the other attributes. */
  as?: ElementType;
}

/** Text from a log: always text, cut at `max` characters, with hidden characters shown. */
export function SafeText({ text, max = 200_000, as: Tag, ...attributes }: SafeTextProps): ReactNode {
  const content = withHiddenMarked(clip(text, max));
  return Tag ? <Tag {...attributes}>{content}</Tag> : content;
}

function withHiddenMarked(shown: string): ReactNode {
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
  return <SafeText as="pre" className="code pre" text={text} />;
}
