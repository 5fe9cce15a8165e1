import type { ReactNode } from 'react';
import { Badge } from '../ui';

export function PhraseBadge({ hasPhrase }: { hasPhrase: boolean | null }): ReactNode {
  if (hasPhrase === null) return null;
  return (
    <Badge tone={hasPhrase ? 'success' : 'neutral'}>
      {hasPhrase ? 'has the phrase' : 'lacks the phrase'}
    </Badge>
  );
}
