import { ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { NodeDetail, TreeCell } from '../../shared/api/calls/tree';
import { endOf, type NodeAddress, nameOf, parentOf, startOf } from '../../shared/model/tree';
import { useCall } from '../app/calls';
import { openTab } from '../app/router';
import {
  Badge,
  CodeBlock,
  CopyButton,
  EmptyState,
  formatCount,
  IconButton,
  LinkButton,
  Loaded,
  plural,
  SafeText,
  ScrollArea,
  Section,
  Spacer,
  Toolbar,
} from '../ui';
import { ColorSwatch } from './legend';
import { NODE_LOOKS } from './node-looks';
import { PhraseBadge } from './phrase-badge';
import type { TreeMoment } from './use-tree-scene';

/** Where a leaf leads, from its message's number and the session's step that it came from. */
export type LeafLinks = (id: number, step: number | null) => ReactNode;

interface NodePanelProps {
  moment: TreeMoment;
  node: NodeAddress;
  messages: number;
  phrase: string;
  leafLinks?: LeafLinks | undefined;
  onShow(node: NodeAddress): void;
}

const bytesOf = (text: string): string => plural(new TextEncoder().encode(text).length, 'byte');

function Child({ child, onShow }: { child: TreeCell; onShow(node: NodeAddress): void }): ReactNode {
  return (
    <button type="button" className="stack box pickable tree-child" onClick={() => onShow(child)}>
      <span className="row">
        <ColorSwatch {...NODE_LOOKS[child.state]} />
        <span className="mono spacer">{nameOf(child)}</span>
        <PhraseBadge hasPhrase={child.hasPhrase} />
      </span>
      <SafeText as="span" className="tree-child-text small" text={child.preview} />
    </button>
  );
}

function Folded({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <details className="tree-fold">
      <summary>
        {title} <span className="muted small">{bytesOf(text)}</span>
      </summary>
      <CodeBlock text={text} />
    </details>
  );
}

const NO_INPUT = {
  pending: 'It has not been built yet.',
  verbatim: 'None: its source fits in a node, so no summarizer was called.',
  summarized: 'Not logged: the store that this came from keeps only the summary.',
  refused: 'Not logged.',
};

function SummarizerInput({ detail: { input, node } }: { detail: NodeDetail }): ReactNode {
  const copy = input && (
    <CopyButton label="Copy the context and source" text={`${input.context}\n\n${input.source}`} />
  );
  return (
    <Section title="Summarizer's input" aside={copy}>
      {input ? (
        <>
          <p className="muted small">
            As it was called, when the log held {plural(input.askedAtMessages, 'message')}.
          </p>
          <Folded
            title={`Context, ${plural(input.context.split('\n').length - 2, 'line')}`}
            text={input.context}
          />
          <Folded title="Source" text={input.source} />
          {input.oversized.map((reply, place) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two tries can have the same text
            <Folded key={place} title={`Try ${place + 1}, sent back as too long`} text={reply} />
          ))}
        </>
      ) : (
        <p className="muted small">{NO_INPUT[node.state]}</p>
      )}
    </Section>
  );
}

const transcriptLink: LeafLinks = (_, step) =>
  step !== null && <LinkButton onClick={() => openTab(null, { step })}>Show in the transcript</LinkButton>;

function Message({
  message,
  link,
}: {
  message: NonNullable<NodeDetail['message']>;
  link: ReactNode;
}): ReactNode {
  return (
    <Section title="Original message" aside={link}>
      <p className="muted small">
        <SafeText text={message.kind} max={40} />, {plural(message.length, 'character')}
        {message.length > message.text.length &&
          `, of which the first ${formatCount(message.text.length)} are shown`}
      </p>
      <CodeBlock text={message.text} />
    </Section>
  );
}

export function NodePanel({
  moment,
  node,
  messages,
  phrase,
  leafLinks = transcriptLink,
  onShow,
}: NodePanelProps): ReactNode {
  const inSession = 'session' in moment.tree;
  const query = useCall('tree.node', { ...moment, ...node, phrase }, { live: inSession });
  return (
    <Loaded query={query}>
      {(detail) => {
        if (!detail) {
          return (
            <EmptyState title={`${nameOf(node)} does not exist yet`}>
              It appears with message {formatCount(endOf(node) - 1)}.
            </EmptyState>
          );
        }
        const { node: cell, text, children, message } = detail;
        const covers =
          cell.level === 0
            ? `Message ${formatCount(cell.index)}`
            : `Messages ${formatCount(startOf(cell))} to ${formatCount(endOf(cell) - 1)}`;
        return (
          <>
            <Toolbar>
              <ColorSwatch {...NODE_LOOKS[cell.state]} />
              <h2 className="mono" aria-live="polite">
                {nameOf(cell)}
              </h2>
              <Badge>{cell.state}</Badge>
              <PhraseBadge hasPhrase={cell.hasPhrase} />
              <Spacer />
              <IconButton
                icon={ArrowUp}
                label="Go to the parent"
                disabled={endOf(parentOf(cell)) > messages}
                onClick={() => onShow(parentOf(cell))}
              />
            </Toolbar>
            <ScrollArea label="Node">
              <Section title="Text" aside={text !== null && <CopyButton text={text} />}>
                <p className="muted small">
                  {covers}, level {cell.level}, {text === null ? 'not built yet' : plural(cell.bytes, 'byte')}
                </p>
                {text !== null && <CodeBlock text={text} />}
              </Section>
              {children.length > 0 && (
                <Section title="Children">
                  {children.map((child) => (
                    <Child key={child.index} child={child} onShow={onShow} />
                  ))}
                </Section>
              )}
              <SummarizerInput detail={detail} />
              {message && <Message message={message} link={leafLinks(cell.index, message.step)} />}
            </ScrollArea>
          </>
        );
      }}
    </Loaded>
  );
}
