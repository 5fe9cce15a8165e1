import { parentPort, workerData } from 'node:worker_threads';
import type { CheckpointTarget } from './checkpoints';
import { openSqlite } from './sqlite';

const { file, synchronous } = workerData as CheckpointTarget;
const db = openSqlite(file, { fileMustExist: true });
db.pragma(`synchronous = ${synchronous}`);

parentPort?.on('message', (request: 'checkpoint' | 'close') => {
  if (request === 'close') {
    db.close();
    parentPort?.close();
    return;
  }
  db.pragma('wal_checkpoint(PASSIVE)');
  parentPort?.postMessage('done');
});
