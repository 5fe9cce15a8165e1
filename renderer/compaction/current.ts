import type { Compaction } from '../../shared/model/compaction';

export const COMPACTION_TAB = 'compaction';

/** The last compaction at or before the cursor, or else the first one ahead. */
export function compactionAtCursor(compactions: Compaction[], step: number): Compaction | undefined {
  return compactions.findLast((compaction) => compaction.step <= step) ?? compactions[0];
}
