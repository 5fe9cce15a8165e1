import type { ExportPreview } from '../../../shared/model/export';
import type { ExportScope } from '../../analysis/export/export-session';
import type { JobDefinition } from '../context';

const exportPreviewJob: JobDefinition<ExportScope, ExportPreview> = {
  kind: 'export-preview',
  run: async (scope, context) =>
    (await import('../../analysis/export/export-session')).previewExport(scope, context),
};

export default exportPreviewJob;
