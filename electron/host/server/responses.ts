import type { Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { ErrorKind, Failure, Reply } from '../../../shared/model/errors';

const STATUS_OF: Partial<Record<ErrorKind, ContentfulStatusCode>> = {
  'bad-input': 400,
  refused: 403,
  'not-found': 404,
  conflict: 409,
  cancelled: 409,
  pending: 409,
  'store-busy': 503,
  'worker-crashed': 503,
  disconnected: 503,
  'disk-full': 507,
};

export function fail(c: Context, error: Failure, status = STATUS_OF[error.kind] ?? 500): Response {
  return c.json({ ok: false, error } satisfies Reply, status);
}

export function refuse(c: Context, status: ContentfulStatusCode, message: string): Response {
  return fail(c, { kind: 'refused', message }, status);
}
