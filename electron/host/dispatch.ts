import { z } from 'zod';
import { type CallName, calls } from '../../shared/api/contract';
import { MemscopeError } from '../../shared/model/errors';

export function callNamed(name: unknown): CallName {
  if (typeof name === 'string' && Object.hasOwn(calls, name)) return name as CallName;
  throw new MemscopeError('not-found', `There is no call named "${String(name).slice(0, 100)}".`);
}

/** Checks the input against the call's schema, then runs its handler. */
export async function dispatch<Context>(
  handlers: Partial<Record<CallName, (input: never, context: Context) => unknown>>,
  name: CallName,
  input: unknown,
  context: Context,
): Promise<unknown> {
  const handler = handlers[name];
  if (!handler) throw new MemscopeError('not-found', `The call "${name}" is not answered here.`);
  const parsed = calls[name].input.safeParse(input);
  if (parsed.success) return handler(parsed.data as never, context);
  const faults = parsed.error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message));
  throw new MemscopeError('bad-input', `Bad input for ${name}: ${faults.join('; ')}.`);
}
