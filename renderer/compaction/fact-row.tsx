import { Pin, Route } from 'lucide-react';
import type { ReactNode } from 'react';
import { FACT_KIND_LABELS, type Fate, NEED_LABELS } from '../../shared/model/loss';
import type { ReportedFact } from '../../shared/model/loss-report';
import { openPins } from '../pins/pinning';
import { startTrace } from '../trace/state';
import { Badge, classes, IconButton, SafeText, Tokens, type Tone, visibleText } from '../ui';
import { StepLink } from './step-link';

const FATE_TONES: Record<Fate, Tone> = {
  kept: 'success',
  summarized: 'accent',
  lost: 'danger',
  unknown: 'neutral',
};
const PROSE_KINDS = ['instruction', 'request', 'task', 'figure'];
const SHOWN_FOLDERS = 3;

function isFile({ key }: ReportedFact): boolean {
  return key.startsWith('file:');
}

/** A file reads by its name, with the nearest folders before it. */
export function FactText({ fact }: { fact: ReportedFact }): ReactNode {
  if (!isFile(fact)) {
    return (
      <span className={classes('fact-text', !PROSE_KINDS.includes(fact.kind) && 'mono')}>
        <SafeText text={fact.text} />
      </span>
    );
  }
  const folders = fact.text.split('/');
  const name = folders.pop() ?? '';
  const shown = folders.length > SHOWN_FOLDERS ? ['…', ...folders.slice(-SHOWN_FOLDERS)] : folders;
  return (
    <span className="fact-text mono" title={visibleText(fact.text)}>
      <SafeText as="span" className="muted" text={[...shown, ''].join('/')} />
      <SafeText text={name} />
    </span>
  );
}

export function SavedBadge({ fact: { savedAs } }: { fact: ReportedFact }): ReactNode {
  if (savedAs === null) return null;
  return (
    <Badge tone="success" title={`In the notes: ${savedAs}`}>
      saved
    </Badge>
  );
}

export function FactRow({ fact }: { fact: ReportedFact }): ReactNode {
  const { neededBecause, neededAtStep, evidence } = fact;
  return (
    <div className="fact">
      <div className="fact-body">
        <FactText fact={fact} />
        <span className="muted small">
          {FACT_KIND_LABELS[fact.kind]}
          {fact.failed && ' that failed'} at <StepLink step={fact.sourceStep} line={fact.line} />
          {fact.cleared && ', output cleared'}
          {neededBecause && neededAtStep !== null && (
            <span className="fact-need">
              {' → '}
              {NEED_LABELS[neededBecause]} at <StepLink step={neededAtStep} line={fact.neededAtLine} />
              {', '}
              <Tokens value={fact.costTokens} provenance="estimated" /> tokens
            </span>
          )}
          {fact.fate === 'kept' && evidence?.step != null && evidence.step !== fact.sourceStep && (
            <>
              , {evidence.givenBack ? 'given back at' : 'kept in'} <StepLink step={evidence.step} />
            </>
          )}
        </span>
        {evidence && evidence.text !== fact.text && (
          <SafeText as="blockquote" className="fact-evidence small" text={evidence.text} />
        )}
      </div>
      <SavedBadge fact={fact} />
      <Badge tone={FATE_TONES[fact.fate]}>{fact.fate}</Badge>
      <IconButton
        small
        icon={Pin}
        label="Pin"
        onClick={() => openPins({ text: fact.text, step: fact.sourceStep })}
      />
      <IconButton small icon={Route} label="Trace on the timeline" onClick={() => startTrace(fact.text)} />
    </div>
  );
}
