import type { ReactNode } from 'react';
import type { Explanation } from '../../shared/model/guard-history';
import { usePacedCall } from '../app/calls';
import type { SessionProps } from '../app/feature';
import { SafeText, Section } from '../ui';
import { OutcomeBadge } from './outcomes';

export function Why({ explanation }: { explanation: Explanation }): ReactNode {
  return (
    <Section
      title={`Did it compact at step ${explanation.step}?`}
      aside={<OutcomeBadge outcome={explanation.outcome} />}
    >
      <SafeText as="p" className="guard-why" text={explanation.sentence} max={600} />
    </Section>
  );
}

/** Why a compaction did or did not run at the cursor. */
export function WhySection({ session, step }: Pick<SessionProps, 'session' | 'step'>): ReactNode {
  const { data } = usePacedCall('guards.why', session.steps > 0 ? { id: session.id, step } : null);
  return data ? <Why explanation={data} /> : null;
}
