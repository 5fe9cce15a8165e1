import { ArrowUp } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { SummaryNode } from '../../shared/api/calls/tree';
import { windowItems } from '../../shared/model/window';
import { useCall } from '../app/calls';
import { openTab } from '../app/router';
import { pageOf } from '../session/step-pages';
import {
  CodeBlock,
  formatCount,
  IconButton,
  KindLabel,
  LinkButton,
  plural,
  SafeText,
  ScrollArea,
  Section,
  Spacer,
  Toolbar,
  VirtualList,
} from '../ui';
import { ColorSwatch } from './legend';
import { parentStep, stepLabel } from './lineage-scene';
import { PhraseBadge } from './phrase-badge';

interface StepProps {
  id: string;
  step: number;
}

function MessageRow({ id, step, onShow }: StepProps & { onShow(step: number): void }): ReactNode {
  const page = pageOf(id, step);
  const preview = useCall('session.steps', page, { keepPrevious: false }).data?.[step - page.fromStep];
  return (
    <button type="button" className="row pickable tree-line" onClick={() => onShow(step)}>
      <ColorSwatch color={`kind-${preview?.blocks.at(-1)?.kind ?? 'unlogged'}`} />
      <span className="number muted">{step}</span>
      <span className="truncate">{preview && <SafeText text={stepLabel(preview)} />}</span>
    </button>
  );
}

function BlockText({ id, step, block }: StepProps & { block: number }): ReactNode {
  const { data } = useCall('session.text', { id, step, block }, { keepPrevious: false });
  if (!data) return null;
  return (
    <>
      <CodeBlock text={data.text} />
      {data.length > data.text.length && (
        <p className="muted small">The transcript has the rest of its {plural(data.length, 'character')}.</p>
      )}
    </>
  );
}

function StepText({ id, step }: StepProps): ReactNode {
  const { data } = useCall('session.steps', { id, fromStep: step, count: 1 }, { keepPrevious: false });
  const blocks = data?.[0]?.blocks;
  if (blocks?.length === 0) return <p className="muted">The log holds no text for this step.</p>;
  return blocks?.map(({ kind, unreadable }, block) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a block is known by its place
    <div key={block} className="stack">
      <KindLabel kind={kind} />
      {unreadable ? (
        <p className="muted">Encrypted: the model could read this, and we cannot.</p>
      ) : (
        <BlockText id={id} step={step} block={block} />
      )}
    </div>
  ));
}

interface LineagePanelProps extends StepProps {
  summaries: SummaryNode[];
  onShow(step: number): void;
}

/** A summary with what it replaced, or one of those messages. */
export function LineagePanel({ id, step, summaries, onShow }: LineagePanelProps): ReactNode {
  const summary = summaries.find((node) => node.step === step);
  const parent = parentStep(summaries, step);
  const children = useMemo(
    () => [
      ...(summary?.summaries ?? []),
      ...Array.from(windowItems(summary?.messages ?? []), (item) => item.step),
    ],
    [summary],
  );
  return (
    <>
      <Toolbar>
        <h2 aria-live="polite">
          {summary ? 'Summary' : 'Message'} at step {formatCount(step)}
        </h2>
        <PhraseBadge hasPhrase={summary?.hasPhrase ?? null} />
        <Spacer />
        <IconButton
          icon={ArrowUp}
          label="Go to the summary that replaced it"
          disabled={parent === undefined}
          onClick={() => parent !== undefined && onShow(parent)}
        />
      </Toolbar>
      <ScrollArea label="Text">
        <Section
          title="Text"
          aside={<LinkButton onClick={() => openTab(null, { step })}>Show in the transcript</LinkButton>}
        >
          <StepText id={id} step={step} />
        </Section>
      </ScrollArea>
      {summary && (
        <>
          <h3 className="section-title tree-list-title">
            Replaced {plural(children.length - summary.summaries.length, 'message')}
            {summary.summaries.length > 0 &&
              ` and ${plural(summary.summaries.length, 'summary', 'summaries')}`}
          </h3>
          <VirtualList key={step} label="What it replaced" rows={children} rowHeight={24}>
            {(child) => <MessageRow id={id} step={child} onShow={onShow} />}
          </VirtualList>
        </>
      )}
    </>
  );
}
