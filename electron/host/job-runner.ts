import { randomUUID } from 'node:crypto';
import { MemscopeError, type Reply } from '../../shared/model/errors';
import type { Job } from '../../shared/model/job';
import { registeredTwice } from '../../shared/model/names';
import type { JobControls } from '../support/job-controls';
import type { JobContext, JobDefinition, JobRunner } from './context';

/** Runs one job to its end, in a thread or in this one. Never rejects. */
export type JobExecutor = <Input, Result>(
  definition: JobDefinition<Input, Result>,
  input: Input,
  controls: JobControls,
) => Promise<Reply<Result>>;

interface Entry {
  job: Job;
  cancellation: AbortController;
  ended: Promise<Job>;
}

const UPDATE_INTERVAL_MS = 100;
const FINISHED_JOBS_KEPT = 50;

export function createJobRunner(execute: JobExecutor, onUpdate: (job: Job) => void): JobRunner {
  const entries = new Map<string, Entry>();
  const definitions = new Map<string, unknown>();

  function forgetOldJobs(): void {
    // Counted apart, or a stream of housekeeping would push out what a person started.
    for (const background of [true, false]) {
      const finished = [...entries.values()].filter(
        ({ job }) => job.state !== 'running' && job.background === background,
      );
      for (const { job } of finished.slice(0, -FINISHED_JOBS_KEPT)) entries.delete(job.id);
    }
  }

  return {
    start<Input, Result>(
      definition: JobDefinition<Input, Result>,
      input: Input,
      { label, background = false }: { label: string; background?: boolean },
    ): Job<Result> {
      if ((definitions.get(definition.kind) ?? definition) !== definition)
        throw registeredTwice('job', definition.kind);
      definitions.set(definition.kind, definition);
      const job: Job<Result> = {
        id: randomUUID(),
        kind: definition.kind,
        label,
        state: 'running',
        background,
        progress: { done: 0, total: null },
        result: null,
        error: null,
      };
      const started = { ...job };
      const cancellation = new AbortController();
      const updates = throttle(() => onUpdate({ ...job }));
      const report: JobContext['report'] = (progress) => {
        if (job.state !== 'running') return;
        job.progress = progress;
        updates.request();
      };
      onUpdate(started);
      const ended = execute(definition, input, { signal: cancellation.signal, report }).then((reply) => {
        Object.assign(job, endingOf(reply, cancellation.signal.aborted));
        updates.flush();
        forgetOldJobs();
        return { ...job };
      });
      entries.set(job.id, { job, cancellation, ended });
      return started;
    },
    settled: async <Result>(job: Job<Result>) => ((await entries.get(job.id)?.ended) ?? job) as Job<Result>,
    list: () => [...entries.values()].map(({ job }) => ({ ...job })),
    cancel: (id) => entries.get(id)?.cancellation.abort(),
  };
}

/** A job that returns after a cancel keeps its result, which tells how far it came. */
function endingOf(reply: Reply, wasCancelled: boolean): Partial<Job> {
  if (reply.ok) return { state: wasCancelled ? 'cancelled' : 'done', result: reply.value ?? null };
  if (wasCancelled || reply.error.kind === 'cancelled') return { state: 'cancelled' };
  return { state: 'failed', error: reply.error };
}

/** Goes by the clock as well as by a timer, since a busy job in this thread starves timers. */
function throttle(send: () => void): { request(): void; flush(): void } {
  let sentAt = Number.NEGATIVE_INFINITY;
  let timer: NodeJS.Timeout | undefined;
  const flush = (): void => {
    clearTimeout(timer);
    timer = undefined;
    sentAt = performance.now();
    send();
  };
  const request = (): void => {
    const waitMs = sentAt + UPDATE_INTERVAL_MS - performance.now();
    if (waitMs <= 0) flush();
    else timer ??= setTimeout(flush, waitMs);
  };
  return { request, flush };
}

/** Runs a job's own code. An abort is how a cancelled job ends, so it is no fault to be logged. */
export function runJob<Input, Result>(
  definition: JobDefinition<Input, Result>,
  input: Input,
  context: JobContext,
): Promise<Result> {
  return definition.run(input, context).catch((error: unknown) => {
    throw context.signal.aborted ? new MemscopeError('cancelled', 'The job was cancelled.') : error;
  });
}
