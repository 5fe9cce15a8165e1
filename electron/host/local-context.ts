import type { Push } from '../../shared/api/contract';
import { MemscopeError } from '../../shared/model/errors';
import type { Job } from '../../shared/model/job';
import type { Store } from '../store/store';
import { type Machine, thisMachine } from '../support/machine';
import type { HostContext, JobDefinition } from './context';
import { createJobRunner, type JobExecutor, runJob } from './job-runner';
import { createContext, type OwnedContext } from './owned-context';
import { replyOf } from './reply';

/** A context whose handlers and jobs run in this thread: for commands and unit tests. It loads no handler. */
export function createLocalContext(
  store: Store,
  machine: Machine = thisMachine(),
  onPush: (push: Push) => void = () => {},
): OwnedContext {
  const execute: JobExecutor = (definition, input, controls) =>
    replyOf(async () => {
      // As with a thread, the caller has its `Job` before any of the work is done.
      await Promise.resolve();
      return runJob(definition, input, { store, machine, ...controls });
    });
  const jobs = createJobRunner(execute, (job) => onPush({ name: 'job.updated', payload: job }));
  return createContext({ store, machine, jobs });
}

/** Waits for a job, and throws if it failed or was cancelled. */
export async function resultOf<Result>(context: HostContext, job: Job<Result>): Promise<Result> {
  const { state, result, error, label } = await context.jobs.settled(job);
  if (state === 'done') return result as Result;
  throw new MemscopeError(error?.kind ?? 'cancelled', error?.message ?? `${label} was cancelled.`);
}

/** Starts a job and waits for its result, as `resultOf` does. */
export function runToEnd<Input, Result>(
  context: HostContext,
  definition: JobDefinition<Input, Result>,
  input: Input,
  label: string,
): Promise<Result> {
  return resultOf(context, context.jobs.start(definition, input, { label }));
}
