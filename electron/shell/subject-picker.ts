import type { BrowserWindow } from 'electron';
import { MemscopeError } from '../../shared/model/errors';
import { askForPaths } from './file-dialogs';

/** A subject is code. The page can run only a file that a person chose as one since the app started. */
export class SubjectPicker {
  readonly #picked = new Set<string>();

  async pick(window: BrowserWindow): Promise<string | null> {
    const [file] = await askForPaths(window, 'subjectFolder', {
      title: 'Choose a compactor to run',
      buttonLabel: 'Run as a Subject',
      filters: [{ name: 'Modules', extensions: ['js', 'mjs', 'cjs', 'ts', 'mts'] }],
      properties: ['openFile'],
    });
    if (file) this.#picked.add(file);
    return file ?? null;
  }

  /** Gives back a request whose file was picked, and refuses any other. */
  vouchFor<Request extends { file: string }>(request: Request): Request {
    if (this.#picked.has(request.file)) return request;
    throw new MemscopeError('refused', 'A subject is code, so choose its file in the file dialog first.');
  }
}
