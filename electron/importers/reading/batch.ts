import type { SourceRecord } from '../../store/drafts';
import type { SourceWarning } from '../../store/sources';

/** The next stretch of a log, parsed, and ready to be stored in one short transaction. */
export interface Batch {
  /** Where `bytes` start in the log. */
  start: number;
  bytes: Buffer;
  /** The line on which the next batch starts. */
  nextLine: number;
  records: SourceRecord[];
  warnings: SourceWarning[];
  /** The log ends here, for now. */
  last?: boolean;
}

export const LF = 0x0a;

export function countLines(bytes: Buffer, from: number, to: number): number {
  const span = bytes.subarray(from, to);
  let count = 0;
  for (let at = span.indexOf(LF); at !== -1; at = span.indexOf(LF, at + 1)) count++;
  return count;
}
