import type { ReactNode } from 'react';
import { gravestFirst, HARM_FATE_LABELS, HARM_LABELS, type Harm } from '../../shared/model/diagnosis';
import { explain } from '../session/selection';
import { Badge, formatCount, LinkButton, SafeText, Spacer, Tokens, type Tone, withShortPaths } from '../ui';
import { StepLink } from './step-link';

export function harmTone({ kind, confidence }: Harm): Tone {
  return confidence === 'sure' && kind !== 'reread' ? 'danger' : 'warning';
}

export function HarmCards({ harms }: { harms: readonly Harm[] }): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: a model can report one step twice
  return gravestFirst(harms).map((harm, index) => <HarmCard key={index} harm={harm} />);
}

function HarmCard({ harm }: { harm: Harm }): ReactNode {
  const { kind, confidence, costTokens, fate, step } = harm;
  // A re-read lists its files. In other harms, a folder can be the very thing that was forgotten.
  const shown = (text: string): string => (kind === 'reread' ? withShortPaths(text) : text);
  return (
    <article className="box harm" aria-label={HARM_LABELS[kind]}>
      <div className="harm-head">
        <div className="row wrap">
          <h3>{HARM_LABELS[kind]}</h3>
          <Badge tone={harmTone(harm)}>{confidence}</Badge>
          {harm.by === 'model' && <Badge tone="accent">the model’s opinion</Badge>}
          <Spacer />
          {costTokens !== null && costTokens > 0 && (
            <span className="muted small">
              cost <Tokens value={costTokens} provenance="estimated" /> tokens
            </span>
          )}
        </div>
        <SafeText as="p" text={harm.message} />
      </div>
      <div className="harm-moments">
        <Moment title="What it knew" step={harm.sourceStep} line={harm.sourceLine} text={shown(harm.knew)}>
          <Badge tone={fate === 'summarized' ? 'accent' : 'neutral'}>{HARM_FATE_LABELS[fate]}</Badge>
        </Moment>
        <Moment title="What happened later" step={step} line={harm.line} text={shown(harm.did)}>
          <LinkButton onClick={() => explain(step, { step })}>What did it know about this?</LinkButton>
        </Moment>
      </div>
    </article>
  );
}

interface MomentProps {
  title: string;
  step: number;
  line: number | null;
  text: string;
  children: ReactNode;
}

function Moment({ title, step, line, text, children }: MomentProps): ReactNode {
  return (
    <div className="stack harm-moment">
      <div className="row wrap small">
        <span>
          <strong>{title}</strong> at <StepLink step={step} line={line} />
        </span>
        {line !== null && <span className="muted number">line {formatCount(line)}</span>}
      </div>
      <SafeText as="pre" className="pre spacer" text={text} />
      <div className="small">{children}</div>
    </div>
  );
}
