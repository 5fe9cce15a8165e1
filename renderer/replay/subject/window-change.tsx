import { type ReactNode, useEffect, useRef } from 'react';
import type { WindowChange, WindowLine } from '../../../shared/model/replay-subject';
import { Badge, EmptyState, formatCount, type Layer, plural, SafeText, ScrollArea, Swatch } from '../../ui';

const KINDS: Record<string, Layer> = {
  system: 'system',
  user: 'prompt',
  assistant: 'reply',
  tool: 'tool-result',
};

function Line({ line }: { line: WindowLine }): ReactNode {
  const { role, text, callIds, tokens, fate, atFault } = line;
  const kind = role === 'assistant' && callIds.length > 0 ? 'tool-call' : (KINDS[role] ?? 'injected');
  return (
    <li className="subject-line" data-fate={fate} data-at-fault={atFault || undefined}>
      <div className="row">
        <Swatch kind={kind} />
        <SafeText as="strong" text={role} max={20} />
        <SafeText as="span" className="mono small muted truncate spacer" text={callIds.join(' ')} />
        {atFault && <Badge tone="danger">at fault</Badge>}
        {fate !== 'kept' && <Badge tone={fate === 'dropped' ? 'neutral' : 'accent'}>{fate}</Badge>}
        <span className="number small muted">{formatCount(tokens)}</span>
      </div>
      <SafeText as="div" className="subject-line-text truncate" text={text} />
    </li>
  );
}

function Window({ title, lines }: { title: string; lines: WindowLine[] }): ReactNode {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    if (lines.some(({ atFault }) => atFault))
      list.current?.querySelector('[data-at-fault]')?.scrollIntoView({ block: 'nearest' });
  }, [lines]);
  const tokens = lines.reduce((sum, line) => sum + line.tokens, 0);
  return (
    <div className="pane">
      <div className="row replay-chart-title">
        <h2>{title}</h2>
        <span className="muted small truncate">
          {plural(lines.length, 'message')}, {plural(tokens, 'token')}
        </span>
      </div>
      <ScrollArea label={`The window ${title.toLowerCase()}`}>
        <ol ref={list} className="subject-lines">
          {lines.map((line, at) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a message is known by its place
            <Line key={at} line={line} />
          ))}
        </ol>
      </ScrollArea>
    </div>
  );
}

/** What a subject was given, beside what it gave back. */
export function BeforeAndAfter({ before, after, output }: WindowChange & { output?: string }): ReactNode {
  return (
    <div className="subject-change">
      <Window title="Before" lines={before} />
      {after && !output && <Window title="After" lines={after} />}
      {!after && !output && <EmptyState title="It gave no answer" />}
      {output && (
        <div className="pane">
          <h2 className="replay-chart-title">What it printed</h2>
          <ScrollArea label="What the subject printed">
            <SafeText as="pre" className="subject-output mono small" text={output} max={8000} />
          </ScrollArea>
        </div>
      )}
    </div>
  );
}
