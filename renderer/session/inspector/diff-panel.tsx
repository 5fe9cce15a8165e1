import type { ReactNode } from 'react';
import type { WindowChange, WindowDiff } from '../../../shared/api/calls/session';
import { usePacedCall } from '../../app/calls';
import { setParam, setStep } from '../../app/router';
import { StepInput } from '../../app/step-input';
import {
  Badge,
  formatCount,
  KindBar,
  LinkButton,
  Loaded,
  plural,
  Section,
  Tokens,
  type Tone,
} from '../../ui';
import { compareFrom, type TranscriptTabProps, useDiffBase } from '../selection';
import { BlockList } from './block-list';

export function DiffPanel({ session, step, selected }: TranscriptTabProps): ReactNode {
  const base = useDiffBase();
  const fromStep = Math.min(base ?? Math.max(0, step - 1), session.steps - 1);
  const query = usePacedCall('session.windowDiff', { id: session.id, fromStep, toStep: step });
  return (
    <>
      <div className="section">
        <div className="row wrap">
          From step
          <StepInput
            label="Compare from step"
            value={fromStep}
            steps={session.steps}
            onChange={compareFrom}
          />
          to
          <StepInput label="Compare to step" value={step} steps={session.steps} onChange={setStep} />
          <span className="spacer" />
          <LinkButton
            className="small"
            onClick={() => setParam('base', base === null ? String(fromStep) : null)}
          >
            {base === null ? 'Pin the start' : 'Unpin'}
          </LinkButton>
        </div>
        {query.data && <Sizes diff={query.data} />}
      </div>
      <Loaded query={query}>
        {({ added, removed, pruned }) => (
          <>
            <Change title="Added" sign="+" tone="success" change={added} selected={selected} />
            <Change title="Pruned" sign="−" tone="warning" change={pruned} selected={selected} />
            <Change title="Removed" sign="−" tone="danger" change={removed} selected={selected} />
            {added.count + removed.count + pruned.count === 0 && (
              <p className="muted padded">The two windows hold the same.</p>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

function Sizes({ diff: { from, to, unchanged } }: { diff: WindowDiff }): ReactNode {
  const max = Math.max(from.size.total, to.size.total);
  return (
    <>
      <div className="diff-sizes">
        <span className="muted number">{from.step}</span>
        <KindBar size={from.size} max={max} />
        <Tokens value={from.size.total} provenance="estimated" />
        <span className="muted number">{to.step}</span>
        <KindBar size={to.size} max={max} />
        <Tokens value={to.size.total} provenance="estimated" />
      </div>
      <span className="muted small">
        {plural(unchanged.count, 'item')} unchanged,{' '}
        <Tokens value={unchanged.tokens} provenance="estimated" /> tokens
      </span>
    </>
  );
}

interface ChangeProps {
  title: string;
  sign: string;
  tone: Tone;
  change: WindowChange;
  selected: number;
}

function Change({ title, sign, tone, change: { count, tokens, blocks }, selected }: ChangeProps): ReactNode {
  if (count === 0) return null;
  const total = (
    <Badge tone={tone}>
      {sign}
      <Tokens value={tokens} provenance="estimated" />
    </Badge>
  );
  return (
    <Section title={`${title}: ${plural(count, 'item')}`} aside={total}>
      <BlockList blocks={blocks} selected={selected} />
      {count > blocks.length && (
        <span className="muted small">And {formatCount(count - blocks.length)} smaller.</span>
      )}
    </Section>
  );
}
