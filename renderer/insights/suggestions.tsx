import type { ReactNode } from 'react';
import type { Evidence, Insights, Suggestion } from '../../shared/model/insights';
import { CopyButton, plural, SafeText, Section, Tokens } from '../ui';
import { PlaceLink, Usd } from './parts';

const TITLES: Record<Suggestion['kind'], string> = {
  'recurring-correction': 'Write down what you keep saying',
  'recurring-failure': 'Write down what works',
  'lost-rule': 'Keep a rule through compactions',
  'unused-server': 'Turn off a server',
  'large-file': 'Read less of a long file',
  'noisy-command': 'Quiet a command',
  'large-instructions': 'Shorten an instruction file',
  'idle-cache': 'Shrink the window before a pause',
};

export function Suggestions({ insights: { suggestions } }: { insights: Insights }): ReactNode {
  return (
    <Section title="What to change">
      {suggestions.length === 0 && <p className="muted">Nothing recurs often enough for a suggestion.</p>}
      {suggestions.map(({ kind, text, line, sessions, savingTokens, savingUsd, basis, evidence }) => (
        <article key={text} className="box stack suggestion">
          <div className="row">
            <h3 className="spacer">{TITLES[kind]}</h3>
            <span>
              saves{' '}
              <strong>
                {savingUsd === null ? (
                  <Tokens value={savingTokens} provenance="estimated" compact />
                ) : (
                  <Usd value={savingUsd} estimated />
                )}
              </strong>
              {savingUsd === null && ' tokens'}
            </span>
          </div>
          <p>
            <SafeText text={text} max={1000} /> <span className="muted">The estimate assumes {basis}.</span>
          </p>
          {line !== null && (
            <div className="row suggestion-line">
              <SafeText as="code" className="mono spacer" text={line} max={1000} />
              <CopyButton text={line} label="Copy the line" />
            </div>
          )}
          <EvidenceList sessions={sessions} evidence={evidence} />
        </article>
      ))}
    </Section>
  );
}

export function EvidenceList({ sessions, evidence }: { sessions: number; evidence: Evidence[] }): ReactNode {
  return (
    <details className="insights-evidence">
      <summary className="muted small">
        Seen in {plural(sessions, 'session')}
        {sessions > evidence.length && `; the dearest ${evidence.length}`}
      </summary>
      {evidence.map((place) => (
        <PlaceLink key={place.session} place={place} />
      ))}
    </details>
  );
}
