import type { JsonObject } from '../support/json';
import { contentId } from './fields';

/** For an extractor's cursor: whether `value` differs from what was last seen under `name`. It notes it as seen. */
export function isNew(digests: JsonObject, name: string, value: unknown): boolean {
  const before = digests[name];
  digests[name] = contentId('', value ?? null);
  return digests[name] !== before;
}
