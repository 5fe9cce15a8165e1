import { type Failure, MemscopeError, type Reply } from '../../shared/model/errors';
import { namingStore, toFailure } from '../store/failures';

export function failureOf(error: unknown): Failure {
  const failure = toFailure(error);
  // The stack does not travel with the message, and a bug report needs it.
  if (failure.kind === 'internal' && !(error instanceof MemscopeError)) console.error(error);
  return failure;
}

/** Whether work that failed is worth trying later. Any other fault would only come again. */
export function mayPass(error: Failure | null): boolean {
  return error?.kind === 'store-busy' || error?.kind === 'disk-full';
}

/** Never rejects: what goes wrong becomes data, which can cross to another thread or a page. */
export async function replyOf<Value>(
  work: () => Value | Promise<Value>,
  storeFolder?: string,
): Promise<Reply<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    const failure = failureOf(error);
    return { ok: false, error: storeFolder ? namingStore(failure, storeFolder) : failure };
  }
}
