import type { ReactNode } from 'react';
import { openTab } from '../app/router';
import { formatCount, LinkButton } from '../ui';

interface StepLinkProps {
  step: number;
  line?: number | null;
  onFollow?(): void;
}

/** Shows a step in the transcript; Back returns to where the link was. */
export function StepLink({ step, line, onFollow }: StepLinkProps): ReactNode {
  const follow = (): void => {
    openTab(null, { step });
    onFollow?.();
  };
  return (
    <LinkButton
      className="number"
      title={line ? `Line ${formatCount(line)} of the log` : undefined}
      onClick={follow}
    >
      step {step}
    </LinkButton>
  );
}
