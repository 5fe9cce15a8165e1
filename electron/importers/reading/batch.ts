import type { SourceRecord } from '../../store/drafts';
import type { SourceBytes } from '../../store/source-bytes';
import type { SourceWarning } from '../../store/sources';

/** Some of a log, parsed. */
export interface Batch extends SourceBytes {
  /** The line on which the next batch starts. */
  nextLine: number;
  records: SourceRecord[];
  warnings: SourceWarning[];
}

/** As much of a log as is stored in one short transaction. */
export interface Stretch extends SourceBytes {
  /** They may be parsed only as they are asked for. */
  batches: IterableIterator<Batch>;
  /** The log ends here, for now. */
  last?: boolean;
}

export function asStretch(batch: Batch): Stretch {
  return { start: batch.start, bytes: batch.bytes, batches: [batch].values() };
}

export const LF = 0x0a;

export function countLines(bytes: Buffer, from: number, to: number): number {
  const span = bytes.subarray(from, to);
  let count = 0;
  for (let at = span.indexOf(LF); at !== -1; at = span.indexOf(LF, at + 1)) count++;
  return count;
}
