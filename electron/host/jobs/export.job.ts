import type { ExportResult } from '../../../shared/model/export';
import type { ExportRequest } from '../../analysis/export/export-session';
import { pinsInForce } from '../../store/pins';
import { SessionReader } from '../../store/session-reader';
import type { JobDefinition } from '../context';

export default {
  kind: 'export',
  run: async (request, context) =>
    (await import('../../analysis/export/export-session')).exportSession(
      new SessionReader(context.store, request.id),
      { ...request, pins: pinsInForce(context.store, { sessionId: request.id }) },
      context,
    ),
} satisfies JobDefinition<ExportRequest, ExportResult>;
