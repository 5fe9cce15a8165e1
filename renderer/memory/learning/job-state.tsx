import type { ReactNode } from 'react';
import type { LearnJob } from '../../../shared/model/procedures';
import { Badge, type Tone } from '../../ui';

export const STATE_TONES: Record<LearnJob['state'], Tone> = {
  running: 'accent',
  done: 'success',
  failed: 'danger',
  cancelled: 'warning',
};

export function JobState({ job: { state } }: { job: LearnJob }): ReactNode {
  return <Badge tone={STATE_TONES[state]}>{state}</Badge>;
}
