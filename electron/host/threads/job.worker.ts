import { constants, getPriority, setPriority } from 'node:os';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { MemscopeError } from '../../../shared/model/errors';
import { Store } from '../../store/store';
import type { JobContext, JobDefinition } from '../context';
import { runJob } from '../job-runner';
import { replyOf } from '../reply';
import type { FromJob, JobSetup } from './protocol';

type AnyJob = JobDefinition<unknown, unknown>;

const port = parentPort as MessagePort;
const { kind, input, storeFolder, machine } = workerData as JobSetup;
const loaders = import.meta.glob<AnyJob>('../jobs/*.job.ts', { import: 'default' });

/** A job's file is named after its kind, so that its thread loads no other job's code. */
async function loadDefinition(): Promise<AnyJob> {
  const load = loaders[`../jobs/${kind}.job.ts`];
  if (load) return load();
  throw new MemscopeError('internal', `No file in host/jobs defines the job "${kind}".`);
}

// Long work gives way to the window and its queries. Only on Linux is this the thread's own priority.
if (process.platform === 'linux')
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

const send = (message: FromJob): void => port.postMessage(message);
const cancellation = new AbortController();
port.on('message', () => cancellation.abort());

void replyOf(async () => {
  const definition = await loadDefinition();
  const store = Store.open(storeFolder);
  const report: JobContext['report'] = (progress) => send({ type: 'progress', progress });
  try {
    return await runJob(definition, input, { store, machine, signal: cancellation.signal, report });
  } finally {
    store.close();
  }
}, storeFolder).then((reply) => {
  send({ type: 'end', reply });
  // Ends this thread alone, along with any timer or connection that the job left open.
  process.exit();
});
