import { Worker } from 'node:worker_threads';
import type { Reply } from '../../../shared/model/errors';
import type { JobControls } from '../../support/job-controls';
import { crashFailure, type FromJob, type JobSetup } from './protocol';

/** How long a cancelled job may take to stop by itself. SQLite rolls back what it leaves half done. */
const CANCEL_GRACE_MS = 5000;

export function runJobInThread<Result>(
  file: string,
  setup: JobSetup,
  { signal, report }: JobControls,
): Promise<Reply<Result>> {
  const worker = new Worker(file, { workerData: setup });
  return new Promise((resolve) => {
    let timer: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      worker.postMessage('cancel');
      timer = setTimeout(() => void worker.terminate(), CANCEL_GRACE_MS);
    };
    signal.addEventListener('abort', cancel);
    worker.on('message', (message: FromJob) => {
      if (message.type === 'progress') report(message.progress);
      else resolve(message.reply as Reply<Result>);
    });
    worker.on('error', (error) => {
      console.error(error);
      resolve({ ok: false, error: crashFailure(error) });
    });
    worker.on('exit', (code) => {
      signal.removeEventListener('abort', cancel);
      clearTimeout(timer);
      resolve({ ok: false, error: crashFailure(`exit code ${code}`) });
    });
  });
}
