import type { ReactNode } from 'react';
import { bySeverity, type Finding, type Severity } from '../../shared/model/findings';
import type { Session } from '../../shared/model/session';
import { StepLink } from '../compaction/step-link';
import { Badge, SafeText, Spacer, type Tone } from '../ui';
import { RepairButton } from './repair-dialog';

export const SEVERITY_TONES: Record<Severity, Tone> = {
  error: 'danger',
  warning: 'warning',
  info: 'neutral',
};

const MENDABLE = new Set([
  'invalid-window',
  'parted-tool-call',
  'refused-request',
  'broken-chain',
  'resume-skips',
]);

interface FindingCardProps {
  session: Session;
  findings: Finding[];
  /** Given where the card stands away from its step, and so links to it. */
  onFollow?(): void;
}

function FindingCard({ session, findings, onFollow }: FindingCardProps): ReactNode {
  const [first] = findings;
  if (!first) return null;
  return (
    <article className="stack finding">
      <div className="row">
        <Badge tone={SEVERITY_TONES[first.severity]}>{first.severity}</Badge>
        <h3 className="truncate">{first.title}</h3>
        <Spacer />
        <code className="muted number">{first.rule}</code>
      </div>
      {findings.map(({ step, line, message, evidence }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: one step can have equal findings
        <div key={index}>
          {onFollow && (
            <>
              <StepLink step={step} line={line} onFollow={onFollow} />
              {': '}
            </>
          )}
          <SafeText text={message} />
          {evidence.map((item) => (
            <p key={`${item.step} ${item.text}`} className="muted small finding-evidence">
              <SafeText text={item.text} />
              {item.step !== undefined && (
                <>
                  {' at '}
                  <StepLink step={item.step} line={item.line} onFollow={onFollow} />
                </>
              )}
            </p>
          ))}
        </div>
      ))}
      <p className="muted small">{first.explanation}</p>
      {MENDABLE.has(first.rule) && first.severity !== 'info' && <RepairButton session={session} />}
    </article>
  );
}

/** Worst first, and one group for each rule and severity. */
export function FindingCards({ session, findings, onFollow }: FindingCardProps): ReactNode {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings.toSorted(bySeverity)) {
    const name = `${finding.severity} ${finding.rule}`;
    groups.set(name, [...(groups.get(name) ?? []), finding]);
  }
  return Array.from(groups, ([name, group]) => (
    <FindingCard key={name} session={session} findings={group} onFollow={onFollow} />
  ));
}
