import { Children, memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { isWebAddress, openLink } from '../app/links';
import { Badge } from './badge';
import { LinkButton } from './button';
import { SafeText } from './text';
import { visibleText } from './visible-text';

/** The parser is quadratic in the worst case, and recurses once per level of nesting. */
const MAX_MARKDOWN_LENGTH = 30_000;
const MAX_DELIMITERS = 3000;
const DEEP_NESTING = /^(?:[ \t]{0,8}(?:>|[-+*] |\d{1,9}[.)] )){20}/m;

interface TreeNode {
  type: string;
  value?: string;
  label?: string;
  url?: string;
  children?: TreeNode[];
}

/** The model read every character, so nothing that Markdown would hide may go missing. */
function showEverything(node: TreeNode, parent?: TreeNode): void {
  if (node.type === 'definition')
    Object.assign(node, { type: 'html', value: `[${node.label}]: ${node.url}` });
  if (node.type === 'html' && parent?.type === 'root') {
    Object.assign(node, { type: 'paragraph', children: [{ type: 'text', value: node.value }] });
  }
  // A character reference such as `&#x202e;` becomes a hidden character only in parsing.
  if (node.value) node.value = visibleText(node.value);
  for (const child of node.children ?? []) showEverything(child, node);
}

const PLUGINS = [remarkGfm, () => (tree: TreeNode) => showEverything(tree)];

/** A log's headings are not the page's. */
function Heading({ children }: { children?: ReactNode }): ReactNode {
  return <p className="markdown-heading">{children}</p>;
}

const COMPONENTS: Components = {
  ...Object.fromEntries(['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((tag) => [tag, Heading])),
  a: ({ href = '', children }) =>
    isWebAddress(href) ? (
      <LinkButton title={href} onClick={() => void openLink(href)}>
        {Children.count(children) > 0 ? children : href}
      </LinkButton>
    ) : (
      <span title={href}>{children}</span>
    ),
  img: ({ src, alt }) => (
    <Badge title={src}>Image not loaded{alt ? `: ${visibleText(alt).slice(0, 80)}` : ''}</Badge>
  ),
  input: ({ checked }) => (checked ? '☑' : '☐'),
};

function isTooCostly(text: string): boolean {
  return (
    text.length > MAX_MARKDOWN_LENGTH ||
    DEEP_NESTING.test(text) ||
    (text.match(/[*_[\]~]/g)?.length ?? 0) > MAX_DELIMITERS
  );
}

/** Markdown from a log: markup stays text, images are never fetched, and links ask first. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  if (isTooCostly(text)) {
    return <SafeText as="div" className="pre" text={text} />;
  }
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {visibleText(text)}
      </ReactMarkdown>
    </div>
  );
});
