import type { InputOf } from '../../shared/api/contract';
import { LOOPBACK, type UploadTicket } from '../../shared/api/loopback';
import { MemscopeError, type Reply, unwrap } from '../../shared/model/errors';
import { authorization, NO_ANSWER, request } from './request';

export interface UploadFile {
  file: Blob;
  /** With `/` between folders, such as `project/session.jsonl`; just the name for a lone file. */
  relativePath: string;
}

/** In bytes. */
export interface UploadProgress {
  done: number;
  total: number;
}

const CANCELLED: Reply<never> = {
  ok: false,
  error: { kind: 'cancelled', message: 'The upload was cancelled.' },
};

/** Copies files to the server, and gives the input for `library.import`. Throws a `MemscopeError`. */
export async function uploadFiles(
  files: readonly UploadFile[],
  onProgress?: (progress: UploadProgress) => void,
  signal?: AbortSignal,
): Promise<InputOf<'library.import'>> {
  if (files.length === 0)
    throw new MemscopeError('bad-input', 'There are no files to open in what was chosen.');
  const { id, folder } = unwrap(await request<UploadTicket>('POST', LOOPBACK.uploads));
  const address = `${LOOPBACK.uploads}/${id}`;
  const total = files.reduce((sum, { file }) => sum + file.size, 0);
  const named = files.map(({ file, relativePath }) => ({ file, path: relativePath.replace(/^\/+/, '') }));
  let sent = 0;
  try {
    for (const { file, path } of named) {
      const report = (bytes: number): void => onProgress?.({ done: sent + bytes, total });
      unwrap(await put(`${address}?${new URLSearchParams({ path })}`, file, report, signal));
      sent += file.size;
    }
  } catch (error) {
    void request('DELETE', address);
    throw error;
  }
  const topLevel = new Set(named.map(({ path }) => path.split('/')[0]));
  return { paths: [...topLevel].map((name) => `${folder}/${name}`), uploadFolder: folder };
}

/** `fetch` cannot report the progress of an upload. */
function put(url: string, body: Blob, report: (bytes: number) => void, signal?: AbortSignal): Promise<Reply> {
  if (signal?.aborted) return Promise.resolve(CANCELLED);
  return new Promise((resolve) => {
    const upload = new XMLHttpRequest();
    const abort = (): void => upload.abort();
    signal?.addEventListener('abort', abort);
    upload.open('PUT', url);
    upload.setRequestHeader('authorization', authorization());
    upload.responseType = 'json';
    upload.upload.onprogress = (event) => report(event.loaded);
    upload.onloadend = () => {
      signal?.removeEventListener('abort', abort);
      resolve(signal?.aborted ? CANCELLED : (upload.response ?? { ok: false, error: NO_ANSWER }));
    };
    upload.send(body);
  });
}
