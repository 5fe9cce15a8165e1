import { writeSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { Store } from '../../../store/store';
import { callLocal } from '../../local';
import { createLocalContext } from '../../local-context';
import { WORKLOADS } from './workloads';

/** A process that loads the host, waits for its task on its input, and works until it is done or killed. */
const { name, folder, inputs, acks } = (await json(process.stdin)) as any;
const workload = WORKLOADS[name];
const say = (message: object) => void writeSync(1, `${JSON.stringify(message)}\n`);
const acknowledge = (ack: object) => say({ ack });

const store = Store.open(folder);
const context = createLocalContext(store, { home: inputs, platform: process.platform, env: {} }, (push) => {
  if (push.name === 'job.updated' && push.payload.kind === name && workload.acknowledgeProgress)
    acknowledge(workload.acknowledgeProgress(push.payload.progress));
});
const call = (called: any, input: any = {}) => callLocal(context, called, input);
await workload.run({ context, call, inputs, acks, acknowledge, begin: () => say({ begun: true }) });
say({ finished: true });
await context.close();
store.close();
