import { Fragment, type ReactNode } from 'react';
import { useCall } from '../app/calls';
import { Badge, LinkButton, plural, SafeText, Section } from '../ui';

/** The sessions that one rotated into, in order. */
export function Lineage({ id, onPick }: { id: string; onPick(id: string): void }): ReactNode {
  const entries = useCall('guards.lineage', { id }).data ?? [];
  if (entries.length === 0) return null;
  return (
    <Section title="Rotations">
      <div className="guard-lineage">
        {entries.map(({ session, depth, continuations }) => (
          <Fragment key={session.id}>
            <span className="muted number">{depth + 1}</span>
            <span className="truncate mono">
              {session.id === id ? (
                <strong aria-current="true">
                  <SafeText text={session.id} max={60} />
                </strong>
              ) : (
                <LinkButton onClick={() => onPick(session.id)}>
                  <SafeText text={session.id} max={60} />
                </LinkButton>
              )}
            </span>
            <span>
              {continuations === 0 && <Badge tone="accent">latest</Badge>}
              {continuations > 1 && (
                <Badge tone="danger" title="More than one session goes on from this one.">
                  forked in {continuations}
                </Badge>
              )}
            </span>
            <span className="muted small number">{plural(session.steps, 'step')}</span>
          </Fragment>
        ))}
      </div>
    </Section>
  );
}
