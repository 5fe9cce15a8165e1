import type { Compaction } from '../../shared/model/compaction';

/** "Compaction (auto)", "Micro-compaction (inferred)" */
export function compactionName({ kind, trigger, inferred, fallback }: Compaction): string {
  const notes = [trigger, inferred && 'inferred', fallback && 'fallback summary'].filter(Boolean).join(', ');
  return `${kind === 'micro' ? 'Micro-compaction' : 'Compaction'}${notes && ` (${notes})`}`;
}
