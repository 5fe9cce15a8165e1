export type ErrorKind =
  | 'bad-input'
  | 'not-found'
  | 'conflict'
  | 'refused'
  | 'cancelled'
  /** No fault: the answer is being worked out. */
  | 'pending'
  | 'store-too-new'
  | 'store-damaged'
  | 'store-read-only'
  | 'store-busy'
  | 'disk-full'
  | 'worker-crashed'
  | 'disconnected'
  | 'internal';

/** An error as data: threads, IPC and HTTP all drop an `Error`'s own fields. */
export interface Failure {
  kind: ErrorKind;
  message: string;
}

export type Reply<Value = unknown> = { ok: true; value: Value } | { ok: false; error: Failure };

/** An error whose message is written for the user, and is shown without a stack. */
export class MemscopeError extends Error implements Failure {
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = 'MemscopeError';
    this.kind = kind;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function unwrap<Value>(reply: Reply<Value>): Value {
  if (reply.ok) return reply.value;
  throw new MemscopeError(reply.error.kind, reply.error.message);
}
