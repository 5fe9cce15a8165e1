import { workerData } from 'node:worker_threads';
import { toFailure } from '../failures';
import { Store } from '../store';
import type { Answer, ThreadSetup } from './append-thread';
import { commitAppend, Overtaken, type SourceAppend } from './source-append';

const { folder, file, synchronous, port, answers } = workerData as ThreadSetup;
const store = Store.open(folder, file);
store.db.pragma(`synchronous = ${synchronous}`);
let hasFailed = false;

function answer(message: Answer): void {
  port.postMessage(message, message.type === 'committed' ? [message.buffer] : []);
  Atomics.add(answers, 0, 1);
  Atomics.notify(answers, 0);
}

function commit(append: SourceAppend): void {
  const buffer = append.bytes.buffer as ArrayBuffer;
  try {
    // A Buffer crosses threads as a plain Uint8Array.
    commitAppend(store, { ...append, bytes: Buffer.from(buffer, 0, append.bytes.length) });
    answer({ type: 'committed', buffer });
  } catch (error) {
    hasFailed = true;
    answer(error instanceof Overtaken ? { type: 'overtaken' } : { type: 'failed', ...toFailure(error) });
  }
}

port.on('message', (request: SourceAppend | 'close') => {
  if (request === 'close') {
    store.close();
    port.close();
  } else if (!hasFailed) commit(request);
});
answer({ type: 'ready' });
