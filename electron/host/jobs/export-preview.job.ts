import type { ExportPreview } from '../../../shared/model/export';
import type { ExportScope } from '../../analysis/export/export-session';
import { SessionReader } from '../../store/session-reader';
import type { JobDefinition } from '../context';

export default {
  kind: 'export-preview',
  run: async (scope, context) =>
    (await import('../../analysis/export/export-session')).previewExport(
      new SessionReader(context.store, scope.id),
      scope,
      context,
    ),
} satisfies JobDefinition<ExportScope, ExportPreview>;
