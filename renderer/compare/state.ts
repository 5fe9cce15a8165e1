import { STRATEGY_NAMES } from '../../shared/model/compaction-settings';
import type { CompareOptions, Comparison } from '../../shared/model/compare';
import type { Job } from '../../shared/model/job';
import { typedNumber } from '../../shared/model/option-schemas';
import { call } from '../app/calls';
import { cancelJob, loadJobs, noteJob, useJobs } from '../app/jobs';
import { setParam, useRoute } from '../app/router';
import { createWindowState } from '../app/window-state';

export const COMPARE_TAB = 'compare';
const UNITS: Record<string, number> = { k: 1e3, m: 1e6 };

/** The latest comparison of each session. The host keeps its result, so it outlasts a reload. */
export const useComparisons = createWindowState<Record<string, { options: CompareOptions; jobId: string }>>(
  'comparisons',
  {},
);

export function useComparisonJob(id: string): Job<Comparison> | null {
  const jobId = useComparisons((comparisons) => comparisons[id]?.jobId);
  return useJobs((jobs) => (jobs[jobId ?? ''] as Job<Comparison> | undefined) ?? null);
}

/** "50k, 100,000" gives two. What is no number is left for the schema to refuse. */
export function parseBudgets(text: string): number[] {
  return text
    .toLowerCase()
    .split(/[\s;]+|,(?!\d{3}\b)/)
    .filter(Boolean)
    .map((word) => Math.round(typedNumber(word.replace(/[km]$/, '')) * (UNITS[word.slice(-1)] ?? 1)));
}

/** Null if the address names none. They have yet to be checked. */
export function optionsInAddress(): object | null {
  const { budgets, policies } = useRoute.getState().params;
  if (budgets === undefined && policies === undefined) return null;
  return { budgets: parseBudgets(budgets ?? ''), policies: policies?.split(',') };
}

function putInAddress(id: string, { budgets, policies }: CompareOptions): void {
  const { sessionId, tab } = useRoute.getState();
  if (sessionId !== id || tab !== COMPARE_TAB) return;
  setParam('budgets', budgets.join(' ') || null);
  setParam('policies', policies.join() === STRATEGY_NAMES.join() ? null : policies.join());
}

export async function startComparison(id: string, options: CompareOptions): Promise<void> {
  const earlier = useComparisons.getState()[id]?.jobId;
  if (earlier && useJobs.getState()[earlier]?.state === 'running') cancelJob(earlier);
  const job = await call('replay.compare', { id, ...options });
  noteJob(job);
  useComparisons.setState({ [id]: { options, jobId: job.id } });
  putInAddress(id, options);
}

/** Shows the session's latest comparison, if it had these options and the host still has it. */
export async function restoreComparison(id: string, options: CompareOptions): Promise<boolean> {
  const latest = useComparisons.getState()[id];
  if (!latest || JSON.stringify(latest.options) !== JSON.stringify(options)) return false;
  if (!useJobs.getState()[latest.jobId]) await loadJobs();
  putInAddress(id, options);
  return latest.jobId in useJobs.getState();
}
