import { create } from 'zustand';
import type { Job } from '../../shared/model/job';
import { AUTHOR_LABELS, flushSummary } from '../../shared/model/memory';
import { call, refresh } from '../app/calls';
import { jobEnd } from '../app/jobs';
import { navigate, useRoute } from '../app/router';
import { once } from '../app/use-once';
import { plural, toast, toastError } from '../ui';

/** The jobs that this page started, by request id: the store knows of one only once its turn has come. */
export const useStartedJobs = create<Record<string, Job>>(() => ({}));

function showLearning(requestId: string): void {
  navigate({ screen: 'memory', tab: 'learning', selection: requestId });
}

/** With the id of an unfinished request and no source, it resumes. */
export async function startLearning(
  source: { session?: string; path?: string },
  requestId: string = crypto.randomUUID().slice(0, 8),
): Promise<void> {
  try {
    const job = await call('memory.learn', { requestId, ...source });
    useStartedJobs.setState({ [requestId]: job });
    showLearning(requestId);
    const { result, error } = await jobEnd(job);
    refresh();
    if (useRoute.getState().selection === requestId) return;
    const action = { label: 'Show', run: () => showLearning(requestId) };
    if (error) toast(error.message, { tone: 'danger', action, until: ['memory.learn'] });
    if (!result) return;
    const { procedures, known } = result;
    const isNothingNew = procedures.length === 0 && known.length > 0;
    toast(isNothingNew ? 'This was learned already.' : `Learned ${plural(procedures.length, 'procedure')}.`, {
      action,
    });
  } catch (error) {
    toastError(error);
  }
}

export const flushWindow = once(async (id: string, step: number | undefined): Promise<void> => {
  const { result, error } = await jobEnd(await call('memory.flush', { id, step }));
  if (error) toast(error.message, { tone: 'danger', until: ['memory.flush'] });
  if (!result) return;
  toast(`Notes (${AUTHOR_LABELS[result.method]}): ${flushSummary(result)}.`, {
    tone: result.refused > 0 ? 'warning' : 'success',
    action: { label: 'Show', run: () => navigate({ screen: 'memory' }) },
  });
});
