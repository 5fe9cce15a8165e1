import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';

/** What a log could hold to attack whoever opens an export of it. */
export const HOSTILE = [
  '=HYPERLINK("http://example.invalid")',
  '```',
  '<script>alert(1)</script> <img src="http://example.invalid/a.png">',
  '',
  '![leak](http://example.invalid/b.png) [run](javascript:alert(1))',
  '\u001b[2J\u009b31m\u0007 \u202eevil\u2066 \u{e0041}\rover',
].join('\n');

/** Raw characters that a terminal would obey, or that hide or reorder text. */
export function rawControls(text: string) {
  return (
    text.replaceAll('\r\n', '\n').match(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu) ??
    []
  );
}

/** What a real parser finds in Markdown that a viewer would run or fetch, with and without GitHub's extensions. */
export function activeMarkup(markdown: string) {
  const found: string[] = [];
  const visit = (node) => {
    const isScriptLink = node.url !== undefined && !/^(?:https?|mailto):/i.test(node.url);
    if (/^(?:html|image)/.test(node.type) || isScriptLink) found.push(node.type);
    node.children?.forEach(visit);
  };
  for (const dialect of [[], [remarkGfm]])
    Markdown({ children: markdown, remarkPlugins: [...dialect, () => visit] });
  return found;
}
