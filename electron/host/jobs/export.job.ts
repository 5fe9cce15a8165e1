import type { ExportResult } from '../../../shared/model/export';
import type { ExportRequest } from '../../analysis/export/export-session';
import type { JobDefinition } from '../context';

const exportJob: JobDefinition<ExportRequest, ExportResult> = {
  kind: 'export',
  run: async (request, context) =>
    (await import('../../analysis/export/export-session')).exportSession(request, context),
};

export default exportJob;
