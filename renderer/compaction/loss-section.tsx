import type { ReactNode } from 'react';
import { useCall, usePacedCall } from '../app/calls';
import type { SessionProps } from '../app/feature';
import { openTab } from '../app/router';
import { Count, LinkButton, plural, SafeText, Section } from '../ui';
import { COMPACTION_TAB } from './current';
import { HarmCards } from './harm-card';
import { VerdictBadge } from './verdict-badge';

export function HarmfulBadge({ session: { id, compactionCount } }: SessionProps): ReactNode {
  const harmful = useCall('loss.marks', compactionCount > 0 ? { id, fromStep: 0, toStep: 0 } : null).data
    ?.harmful;
  if (!harmful) return null;
  return (
    <span className="row" title={plural(harmful, 'harmful compaction')}>
      <Count value={harmful} tone="danger" />
    </span>
  );
}

/** At a compaction, its verdict; at a later step, the harms that show there. */
export function LossSection({ session: { id, compactionCount }, step }: SessionProps): ReactNode {
  const { data } = usePacedCall('loss.totals', compactionCount > 0 ? { id, step } : null);
  return data?.map(({ step: cutStep, verdict, headline, harms }) => {
    const here = harms.filter((harm) => harm.step === step);
    if (cutStep !== step && here.length === 0) return null;
    const open = (
      <LinkButton className="small" onClick={() => openTab(COMPACTION_TAB, { step: cutStep })}>
        Show the diagnosis
      </LinkButton>
    );
    return (
      <Section
        key={cutStep}
        title={cutStep === step ? 'Verdict' : `After the cut at step ${cutStep}`}
        aside={open}
      >
        {cutStep === step && (
          <p>
            <VerdictBadge verdict={verdict} /> <SafeText text={headline} />
          </p>
        )}
        <HarmCards harms={here} />
      </Section>
    );
  });
}
