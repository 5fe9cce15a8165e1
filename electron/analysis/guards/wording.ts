import type { CompactionTrigger } from '../../../shared/model/compaction';
import { oneLine } from '../../support/text';

const MAX_QUOTED_CHARS = 300;

const REQUESTS: Record<CompactionTrigger, string> = {
  auto: 'An automatic compaction',
  manual: 'A manual compaction',
  idle: 'A compaction after an idle gap',
  overflow: 'A compaction after an overflow',
};

export const BREAKER_CAUSES = {
  ineffective: 'compactions that left the window over its trigger',
  fallback: 'fallback summaries',
};

/** The subject of a sentence about an attempt. */
export function requestName(trigger: CompactionTrigger | null): string {
  return trigger ? REQUESTS[trigger] : 'A compaction';
}

/** A logged message, made fit to follow a colon. */
export function asClause(message: string): string {
  return oneLine(message, MAX_QUOTED_CHARS)
    .replace(/^[A-Z](?=[a-z ])/, (capital) => capital.toLowerCase())
    .replace(/\.$/, '');
}
