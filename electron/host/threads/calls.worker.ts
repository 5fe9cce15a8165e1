import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Push } from '../../../shared/api/contract';
import { MemscopeError, type Reply, unwrap } from '../../../shared/model/errors';
import { Store } from '../../store/store';
import { workerPath } from '../../support/workers';
import type { HostContext, Service } from '../context';
import { dispatch } from '../dispatch';
import { handlers } from '../handlers';
import { createJobRunner, type JobExecutor } from '../job-runner';
import { createContext, type OwnedContext } from '../owned-context';
import { replyOf } from '../reply';
import { runJobInThread } from './job-thread';
import type { FromGroup, GroupNotice, GroupRequest, GroupSetup, ToGroup } from './protocol';

const STORE_POLL_MS = 80;

const port = parentPort as MessagePort;
const setup = workerData as GroupSetup;
const { group, storeFolder, machine } = setup;
const launchServices = import.meta.glob<(context: HostContext) => Service>('../services/*.service.ts', {
  import: 'default',
  eager: true,
});

let context: OwnedContext | undefined;
let storeWatch: NodeJS.Timeout | undefined;
let isClosing = false;

const send = (message: FromGroup): void => port.postMessage(message);
const publish = (push: Push): void => send({ type: 'push', push });

const execute: JobExecutor = ({ kind }, input, controls) =>
  replyOf(async () => {
    if (group !== 'write')
      throw new MemscopeError('internal', `The ${group} group cannot start the job "${kind}".`);
    if (isClosing) throw new MemscopeError('cancelled', 'Memscope is closing.');
    const job = { kind, input, storeFolder, machine };
    return unwrap(await runJobInThread(workerPath('job'), job, controls));
  });

/** Tried again by every request until it works, so a store that has been put right needs no restart. */
function openContext(): OwnedContext {
  if (context) return context;
  const store = Store.open(storeFolder);
  const jobs = createJobRunner(execute, (job) => publish({ name: 'job.updated', payload: job }));
  const opened = createContext({ store, machine, jobs });
  context = opened;
  opened.viewersChanged(setup.viewers);
  if (group === 'read') storeWatch = watchStore(store);
  if (group === 'write') {
    for (const start of Object.values(launchServices)) void replyOf(() => opened.service(start));
  }
  return opened;
}

/** `data_version` moves with every other connection's commits, and the read group makes none itself. */
function watchStore(store: Store): NodeJS.Timeout {
  let seen = store.dataVersion();
  // This thread may follow one that crashed, and nobody watched in between.
  publish({ name: 'store.changed', payload: {} });
  return setInterval(() => {
    try {
      const version = store.dataVersion();
      if (version !== seen) publish({ name: 'store.changed', payload: {} });
      seen = version;
    } catch {
      // A store that cannot be read is reported by the next call, which has somebody to tell.
    }
  }, STORE_POLL_MS);
}

async function answer(request: GroupRequest): Promise<unknown> {
  if (request.type === 'call') return dispatch(handlers, request.name, request.input, openContext());
  if (request.type === 'open') return void openContext();
  isClosing = true;
  clearInterval(storeWatch);
  await context?.close();
  return context?.store.close();
}

function notice(message: GroupNotice): void {
  if (message.type === 'store-changed') {
    context?.storeChanged();
    return;
  }
  machine.env = message.machine.env;
  setup.viewers = message.viewers;
  context?.viewersChanged(message.viewers);
}

port.on('message', async (message: ToGroup) => {
  if (!('id' in message)) return notice(message);
  const reply = (value: Reply): void => send({ type: 'reply', id: message.id, reply: value });
  const answered = await replyOf(() => answer(message), storeFolder);
  // A value that cannot be copied to another thread fails its own call, and not the group.
  const sent = await replyOf(() => reply(answered));
  if (!sent.ok) reply(sent);
});
