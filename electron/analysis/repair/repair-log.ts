import { basename } from 'node:path';
import type { RepairableFormat, RepairReport } from '../../../shared/model/repair';
import type { ImportWarning } from '../../../shared/model/session';
import type { LogText } from '../../importers/reading/log-file';
import type { JobControls } from '../../support/job-controls';
import { saveInPieces } from '../../support/save-files';
import type { SessionView } from '../session-view';
import type { Dialect } from './dialect';
import { claudeCode } from './dialects/claude-code';
import { codex } from './dialects/codex';
import { pi } from './dialects/pi';
import { LogCopy } from './log-copy';
import { BlockMender } from './mend-blocks';
import { dropOutdatedCopies, mendChain } from './mend-chain';
import { type Needs, needsOf } from './needs';

const DIALECTS: Record<RepairableFormat, Dialect> = { 'claude-code': claudeCode, codex, pi };

interface ImportedLog {
  format: RepairableFormat;
  log: LogText;
  /** Every session in the log. */
  views: SessionView[];
  warnings: ImportWarning[];
}

interface Target extends JobControls {
  path: string;
  overwrite?: boolean;
}

/** Writes a copy of a log that its agent can resume with the whole history. */
export async function repairLog(
  { format, log, views, warnings }: ImportedLog,
  target: Target,
): Promise<RepairReport> {
  const copy = await LogCopy.read(log, target);
  // The store holds no last line that was cut short.
  const torn = warnings.find(({ line }) => line !== null && line > copy.lastLine)?.line;
  if (torn) copy.noteDamage(torn);
  mend(copy, DIALECTS[format], views.map(needsOf));
  await saveInPieces(target.path, copy.pieces(target.signal), target);
  return {
    format,
    filename: `${basename(log.path).replace(/(?:\.jsonl?)?(?:\.gz|\.zst)?$/, '')}.mended.jsonl`,
    changes: copy.changes.sort((a, b) => a.line - b.line),
  };
}

function mend(copy: LogCopy, dialect: Dialect, needs: Needs[]): void {
  const { links } = dialect;
  const finish = dialect.keepConsistent?.(copy);
  const heirs = links ? mendChain(copy, links, new Set(needs.flatMap((it) => it.staleLines))) : new Map();
  const blocks = new BlockMender(copy, dialect);
  for (const { repairs, refusalLines } of needs) {
    const before = copy.changes.length;
    for (const repair of repairs) blocks.mend(repair);
    if (copy.changes.length > before) for (const line of refusalLines) blocks.removeRefusal(line);
  }
  if (copy.changes.length > 0) for (const repair of needs.flatMap((it) => it.tolerated)) blocks.mend(repair);
  blocks.finish();
  if (links) dropOutdatedCopies(copy, links);
  finish?.(heirs);
}
