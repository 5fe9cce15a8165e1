import type { Breaker } from '../../../shared/model/guards';

/** Which of its two counts tripped a breaker. */
export function breakerCause({ fallbacks, ineffective }: Breaker): 'fallback' | 'ineffective' {
  return fallbacks > ineffective ? 'fallback' : 'ineffective';
}
