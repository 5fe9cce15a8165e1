import type { z } from 'zod';
import type { HostCallName, InputOf, OutputOf, Push } from '../../shared/api/contract';
import type { CallSpec, OutputOfSpec } from '../../shared/api/define';
import type { Job } from '../../shared/model/job';
import type { Store } from '../store/store';
import type { JobControls } from '../support/job-controls';
import type { Machine } from '../support/machine';

/** What a handler is given. Each group has its own, with its own connection to the store. */
export interface HostContext {
  store: Store;
  /** Its `env` also holds the API keys that the desktop app keeps, so read a key at the time of use. */
  machine: Machine;
  /** Only the write group can start jobs. */
  jobs: JobRunner;
  /** This group's one instance of a `Service` or of plain state, started on first use and closed with the group. */
  service<Instance extends object>(start: (context: HostContext) => Instance): Instance;
}

/**
 * State that outlives a call. The default export of a `services/*.service.ts` file is a `start`
 * function, which the app (but no command) runs in the write group at launch.
 */
export interface Service {
  /** Called when any thread or process has committed to the store. */
  onStoreChanged?(): void;
  /** Called with the number of pages connected to this host, whenever it changes. */
  onViewersChanged?(count: number): void;
  close?(): void | Promise<void>;
}

export type HandlersFor<Calls extends Record<string, CallSpec>, Context = HostContext> = {
  [Name in keyof Calls]: (
    input: z.output<Calls[Name]['input']>,
    context: Context,
  ) => OutputOfSpec<Calls[Name]> | Promise<OutputOfSpec<Calls[Name]>>;
};

export type JobContext = JobControls & Pick<HostContext, 'store' | 'machine'>;

/** The default export of a `jobs/<kind>.job.ts` file. Input and result cross threads, so are plain data. */
export interface JobDefinition<Input, Result> {
  kind: string;
  run(input: Input, context: JobContext): Promise<Result>;
}

export interface JobRunner {
  start<Input, Result>(
    definition: JobDefinition<Input, Result>,
    input: Input,
    options: { label: string; background?: boolean },
  ): Job<Result>;
  /** Resolves when the job has ended, however it ended. */
  settled<Result>(job: Job<Result>): Promise<Job<Result>>;
  list(): Job[];
  cancel(id: string): void;
}

/** A typed call to the host. Throws a `MemscopeError`. */
export type HostCall = <Name extends HostCallName>(
  name: Name,
  input: InputOf<Name>,
) => Promise<OutputOf<Name>>;

/** Returns the function that ends the subscription. */
export type Subscribe = (listener: (push: Push) => void) => () => void;
