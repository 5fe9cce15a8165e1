import type { InputOf } from '../../shared/api/contract';
import { call } from '../app/calls';
import { jobEnd } from '../app/jobs';
import { saveFile } from '../app/save-file';
import { takeFile } from '../app/take-file';
import { once } from '../app/use-once';
import { formatBytes, plural, toast } from '../ui';

/** Runs the export, whose progress the status bar shows, and hands the file to the browser or the system. */
export const saveExport = once(async (request: InputOf<'share.export'>): Promise<void> => {
  const { id, state, result, error } = await jobEnd(await call('share.export', request));
  if (error) toast(error.message, { tone: 'danger', until: ['share.export'] });
  if (state !== 'done' || !result) return;
  const saved = await saveFile(result.filename, await takeFile(id));
  if (!saved) return;
  const secrets = result.masked ? `${plural(result.secretCount, 'secret')} masked` : 'secrets not masked';
  const details = `${formatBytes(result.bytes)}, ${secrets}`;
  if (saved.path) toast(`Saved ${saved.path}: ${details}.`, { tone: 'success' });
  else toast(`Your browser is downloading ${result.filename}: ${details}.`);
});
