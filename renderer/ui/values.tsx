import type { ReactNode } from 'react';
import type { Provenance } from '../../shared/model/content';
import { formatAgo, formatClock, formatCompact, formatCount, formatDateTime } from './format';

const ORIGINS: Record<Provenance, string> = {
  recorded: 'recorded by the agent',
  estimated: 'estimated by Memscope',
  simulated: 'simulated',
};

export function NotLogged(): ReactNode {
  return <span className="not-logged">not logged</span>;
}

interface TokensProps {
  value: number | null | undefined;
  provenance: Provenance;
  /** 155k, and not 154,992. */
  compact?: boolean;
  /** Spell the provenance out; otherwise only the tooltip and a leading ≈ tell it. */
  labelled?: boolean;
}

export function Tokens({ value, provenance, compact, labelled }: TokensProps): ReactNode {
  if (value === null || value === undefined) return <NotLogged />;
  return (
    <span className="number" title={`${formatCount(value)} tokens, ${ORIGINS[provenance]}`}>
      {provenance !== 'recorded' && '≈'}
      {compact ? formatCompact(value) : formatCount(value)}
      {labelled && <span className="provenance"> {provenance}</span>}
    </span>
  );
}

const TIME_FORMATS = { full: formatDateTime, clock: formatClock, ago: formatAgo };

export function Time({
  value,
  as = 'full',
}: {
  value: number | null;
  as?: keyof typeof TIME_FORMATS;
}): ReactNode {
  if (value === null) return <NotLogged />;
  return (
    <span className="number" title={formatDateTime(value)}>
      {TIME_FORMATS[as](value)}
    </span>
  );
}
