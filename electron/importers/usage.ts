import type { ModelCall } from '../../shared/model/step';
import { asString } from '../support/json';
import { asCount } from './fields';

/** As logged, unchecked. `input` leaves out what was read from the cache or written to it. */
interface SplitUsage {
  input?: unknown;
  cacheRead?: unknown;
  cacheWrite?: unknown;
  output?: unknown;
}

export function splitUsageCall(
  { input, cacheRead, cacheWrite, output }: SplitUsage,
  model: unknown,
): ModelCall {
  const cachedTokens = asCount(cacheRead);
  return {
    contextTokens: (asCount(input) ?? 0) + (cachedTokens ?? 0) + (asCount(cacheWrite) ?? 0),
    cachedTokens,
    outputTokens: asCount(output),
    model: asString(model) ?? null,
  };
}
