import type { ReactNode } from 'react';
import { formatCount, Meter } from '../../ui';

const NEARLY_FULL = 0.85;

export function Gauge({
  name,
  usedChars,
  limitChars,
}: {
  name: string;
  usedChars: number;
  limitChars: number | null;
}): ReactNode {
  const tone = limitChars && usedChars >= limitChars * NEARLY_FULL ? 'warning' : 'accent';
  return (
    <>
      <span className="muted small number">
        {formatCount(usedChars)}
        {limitChars !== null && ` of ${formatCount(limitChars)}`} characters
      </span>
      {limitChars !== null && (
        <Meter label={`Room used in ${name}`} value={usedChars} max={limitChars} tone={tone} width={90} />
      )}
    </>
  );
}
