import { MemscopeError } from '../../../shared/model/errors';
import { appendSourceBytes, type Span } from '../source-bytes';
import { sourceSize } from '../sources';
import type { Store, Write } from '../store';

/** Where a source is believed to end. */
export interface SourceEnd {
  source: number;
  /** For messages. */
  path: string;
  start: number;
}

/** One transaction of an import: more of a log, with all that was made of it. */
export interface SourceAppend extends SourceEnd {
  bytes: Buffer;
  /** The records that are long enough to hold a payload worth sharing. */
  longRecords: Span[];
  writes: Write[];
}

/** Another import of the same log got further meanwhile: look at the store again, and go on from there. */
export class Overtaken extends Error {}

export function commitAppend(store: Store, append: SourceAppend): void {
  store.write(() => {
    writeAtEnd(store, append, append.writes);
    appendSourceBytes(store, append.source, append.start, append.bytes, append.longRecords);
  });
}

/** Writes that were prepared without the lock hold only if the source still ends where it did. */
export function writeAtEnd(store: Store, { source, path, start }: SourceEnd, writes: Write[]): void {
  const size = sourceSize(store, source);
  if (size === null)
    throw new MemscopeError('cancelled', `${path} was deleted from the store during its import.`);
  if (size !== start) throw new Overtaken();
  for (const [sql, parameters] of writes) store.run(sql, ...parameters);
}
