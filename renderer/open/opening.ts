import { create } from 'zustand';
import type { ImportResult } from '../../shared/api/calls/library';
import type { InputOf } from '../../shared/api/contract';
import { MemscopeError } from '../../shared/model/errors';
import type { Job } from '../../shared/model/job';
import type { ImportWarning } from '../../shared/model/session';
import { call, refresh } from '../app/calls';
import { jobEnd, loadJobs, useJobs } from '../app/jobs';
import { navigate, openSession, useRoute } from '../app/router';
import { once } from '../app/use-once';
import { bridge, type UploadFile, type UploadProgress, uploadFiles } from '../bridge';
import { plural, toast, toastError } from '../ui';

type OpenDialog = { name: 'browse' } | { name: 'found' } | { name: 'warnings'; warnings: ImportWarning[] };

interface Opening {
  dialog: OpenDialog | null;
  upload: (UploadProgress & { cancel(): void }) | null;
}

export const useOpening = create<Opening>(() => ({ dialog: null, upload: null }));

export function showDialog(dialog: OpenDialog | null): void {
  useOpening.setState({ dialog });
}

/** Where an import leads: to its first session as soon as that has a step, or to the list of all. */
export type Destination = 'session' | 'library' | 'stay';

function report({ state, error, result }: Job<ImportResult>, destination: Destination): void {
  if (state === 'cancelled')
    toast('The import was cancelled. What was read is kept; open the log again to read the rest.');
  if (state === 'failed' && error) toast(error.message, { tone: 'danger', until: ['library.import'] });
  if (!result) return;
  const { sessionIds, failures } = result;
  const warnings = [
    ...failures.map(({ path, message }) => ({ file: path, line: null, message })),
    ...result.warnings,
  ];
  const opened = `Opened ${plural(sessionIds.length, 'session')}`;
  if (warnings.length > 0) {
    const problem =
      failures.length > 0
        ? `${plural(failures.length, 'file')} could not be read`
        : plural(warnings.length, 'warning');
    const action = { label: 'Show', run: () => showDialog({ name: 'warnings', warnings }) };
    toast(`${opened}; ${problem}.`, { tone: failures.length > 0 ? 'danger' : 'warning', action });
  } else if (destination === 'library') toast(`${opened}.`, { tone: 'success' });
  else if (sessionIds.length > 1)
    toast(`${opened}.`, { action: { label: 'Library', run: () => navigate({}) } });
}

async function follow(
  starting: Promise<Job<ImportResult> | undefined>,
  destination: Destination,
): Promise<void> {
  // Taken before any wait: someone who goes elsewhere meanwhile is left there.
  const origin = useRoute.getState();
  const hasStayed = (): boolean => {
    const { screen, sessionId } = useRoute.getState();
    return screen === origin.screen && sessionId === origin.sessionId;
  };
  const started = await starting;
  if (!started) return;
  if (destination === 'library' && origin.screen !== 'library' && hasStayed()) navigate({});
  let shouldReveal = destination === 'session';
  let isOnScreen = false;
  const ended = await jobEnd(started, (job) => {
    const id = (job.result ?? job.progress).sessionIds?.[0];
    if (!shouldReveal || id === undefined) return;
    shouldReveal = false;
    isOnScreen = origin.screen === 'session' && origin.sessionId === id;
    if (hasStayed() && !isOnScreen) openSession(id);
  });
  refresh();
  report(ended, destination);
  if (isOnScreen && origin.sessionId && ended.result && hasStayed()) await reopen(origin.sessionId);
}

/** An incident opens where its sender had the cursor. Any other log names no place, so the reader's is kept. */
async function reopen(id: string): Promise<void> {
  const incident = await call('share.incident', { id });
  if (incident) openSession(id, { step: incident.opensAt });
  toast(
    incident
      ? `This incident opens at step ${incident.opensAt}.`
      : 'This log is already on screen, and up to date.',
  );
}

export function followImport(jobId: string, destination: Destination): Promise<void> {
  const job = loadJobs().then(() => useJobs.getState()[jobId] as Job<ImportResult> | undefined);
  return follow(job, destination);
}

export async function importLogs(input: InputOf<'library.import'>, destination: Destination): Promise<void> {
  showDialog(null);
  try {
    await follow(call('library.import', input), destination);
  } catch (error) {
    toastError(error);
  }
}

export async function chooseLogs(pick: 'files' | 'folder'): Promise<void> {
  try {
    if ((await call('shell.info', {})).door === 'browser') return showDialog({ name: 'browse' });
    const paths = await call('shell.pickPaths', { pick });
    if (paths.length > 0)
      await importLogs({ paths }, pick === 'files' && paths.length === 1 ? 'session' : 'library');
  } catch (error) {
    toastError(error);
  }
}

/** `listFiles` walks into folders, which only a browser needs: the desktop app reads them in place. */
export async function openFiles(
  files: File[],
  listFiles: () => Promise<UploadFile[]> = async () =>
    files.map((file) => ({ file, relativePath: file.name })),
): Promise<void> {
  const paths = files.flatMap((file) => bridge.pathOf(file) || []);
  if (paths.length > 0) return importLogs({ paths }, paths.length === 1 ? 'session' : 'library');
  showDialog(null);
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  try {
    const uploads = await listFiles();
    const input = await uploadFiles(
      uploads,
      (progress) => useOpening.setState({ upload: { ...progress, cancel } }),
      controller.signal,
    );
    void importLogs(input, uploads.length === 1 ? 'session' : 'library');
  } catch (error) {
    if (!(error instanceof MemscopeError && error.kind === 'cancelled')) toastError(error);
  } finally {
    useOpening.setState({ upload: null });
  }
}

export const openDemo = once(async (): Promise<void> => {
  openSession((await call('library.openDemo', {})).id);
});
