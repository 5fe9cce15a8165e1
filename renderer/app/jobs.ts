import { create } from 'zustand';
import type { Failure } from '../../shared/model/errors';
import type { Job } from '../../shared/model/job';
import { toastError } from '../ui/toast';
import { call } from './calls';

const HOST_GONE: Failure = {
  kind: 'disconnected',
  message: 'Memscope stopped before this was done. Start it again.',
};

/** Every job that this page has heard of, by id. */
export const useJobs = create<Record<string, Job>>(() => ({}));

/** A reply can arrive after the pushes that followed it, so an ended job stays ended. */
export function noteJob(job: Job): void {
  const known = useJobs.getState()[job.id];
  if (!known || known.state === 'running') useJobs.setState({ [job.id]: job });
}

export async function loadJobs(): Promise<void> {
  const known = Object.values(useJobs.getState());
  const listed = await call('jobs.list', {});
  for (const job of listed) noteJob(job);
  // A host that was restarted knows nothing of its predecessor's jobs, which would run here for ever.
  for (const job of known)
    if (!listed.some(({ id }) => id === job.id)) noteJob({ ...job, state: 'failed', error: HOST_GONE });
}

/** The latest state of a job that a call returned. The status bar shows its progress anyway. */
export function useJob<Result>(started: Job<Result> | null | undefined): Job<Result> | null {
  const latest = useJobs((jobs) => (started ? jobs[started.id] : undefined));
  return (latest as Job<Result> | undefined) ?? started ?? null;
}

/** Resolves once the job is done, has failed or was cancelled. */
export function jobEnd<Result>(
  started: Job<Result>,
  onUpdate?: (job: Job<Result>) => void,
): Promise<Job<Result>> {
  if (!useJobs.getState()[started.id]) noteJob(started);
  return new Promise((resolve) => {
    const check = (): void => {
      const job = useJobs.getState()[started.id] as Job<Result>;
      onUpdate?.(job);
      if (job.state === 'running') return;
      stop();
      resolve(job);
    };
    const stop = useJobs.subscribe(check);
    check();
  });
}

export function cancelJob(id: string): void {
  call('jobs.cancel', { id }).catch(toastError);
}
