import type { shareCalls } from '../../../shared/api/calls/share';
import type { ExportResult } from '../../../shared/model/export';
import type { IncidentInfo } from '../../../shared/model/incident';
import type { Job } from '../../../shared/model/job';
import type { ExportRequest } from '../../analysis/export/export-session';
import { sessionMasker } from '../../analysis/export/session-masker';
import type { HandlersFor, HostContext } from '../context';
import exportJob from '../jobs/export.job';
import exportPreviewJob from '../jobs/export-preview.job';
import repairJob, { REPAIR_LABEL } from '../jobs/repair.job';
import { outbox } from '../outbox';
import { reading } from './reading';

/** It is no call of its own, because a page may not choose where a file is written. */
export function startExport(jobs: HostContext['jobs'], request: ExportRequest): Job<ExportResult> {
  return jobs.start(exportJob, request, { label: 'Exporting' });
}

export const shareHandlers: HandlersFor<typeof shareCalls> = {
  'share.preview': (scope, { jobs }) =>
    jobs.start(exportPreviewJob, scope, { label: 'Looking for secrets', background: true }),
  'share.export': (request, { jobs, service }) =>
    service(outbox).add((path) => startExport(jobs, { ...request, path })),
  'repair.start': ({ id }, { jobs, service }) =>
    service(outbox).add((path) => jobs.start(repairJob, { id, path }, { label: REPAIR_LABEL })),
  'share.take': ({ jobId, offset }, { service }) => service(outbox).take(jobId, offset),
  'share.mask': reading((reader, { text }) => ({ text: sessionMasker(reader).mask(text) })),
  'share.incident': reading((reader) => reader.events<IncidentInfo>(['incident'])[0] ?? null),
};
