import { create } from 'zustand';
import type { CompareOptions, Comparison } from '../../shared/model/compare';
import type { Job } from '../../shared/model/job';
import { call } from '../app/calls';
import { cancelJob, useJobs } from '../app/jobs';

export const COMPARE_TAB = 'compare';

/** The latest comparison of each session, so that it is still there after a look at another tab. */
export const useComparisons = create<Record<string, { options: CompareOptions; job: Job<Comparison> }>>(
  () => ({}),
);

export async function startComparison(id: string, options: CompareOptions): Promise<void> {
  const earlier = useComparisons.getState()[id]?.job.id;
  if (earlier && useJobs.getState()[earlier]?.state === 'running') cancelJob(earlier);
  const job = await call('replay.compare', { id, ...options });
  useComparisons.setState({ [id]: { options, job } });
}
