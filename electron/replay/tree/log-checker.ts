import { crc32 } from 'node:zlib';
import type { TreeMessage } from '../../../shared/model/tree';
import { passingUtf8 } from '../../support/utf8';
import type { Evidence } from './evidence';
import type { TreeBoard } from './view-checker';

const MESSAGES_PER_READ = 64;

/** Judges `nothing-lost`. It keeps checksums and not messages, since the log need not fit in memory. */
export class LogChecker {
  /** Of the first 0, 1, 2… messages, so that any stretch of the log can be checked in one read. */
  private readonly checksums = [0];

  constructor(private readonly board: TreeBoard) {}

  private get count(): number {
    return this.checksums.length - 1;
  }

  afterAppend(store: Evidence, { kind, text }: TreeMessage): void {
    const id = this.count;
    const bytes = passingUtf8(text);
    this.checksums.push(crc32(bytes, crc32(kind, this.checksums[id])));
    const equals = store.messageEquals(id, kind, bytes);
    const fault = equals === undefined ? 'is not in the log' : 'is not what was appended';
    this.board.check('nothing-lost', equals ? null : `Message ${id} ${fault}.`);
  }

  checkCount(store: Evidence): void {
    const held = store.messageCount();
    this.board.check(
      'nothing-lost',
      held === this.count ? null : `The log holds ${held} of ${this.count} messages.`,
    );
  }

  checkAll(store: Evidence): void {
    for (let from = 0; from < this.count; from += MESSAGES_PER_READ)
      this.board.check(
        'nothing-lost',
        this.fault(store, from, Math.min(MESSAGES_PER_READ, this.count - from)),
      );
  }

  private fault(store: Evidence, from: number, count: number): string | null {
    const stored = store.logBytes(from, count);
    if (stored && crc32(stored, this.checksums[from]) === this.checksums[from + count]) return null;
    return `Messages ${from} to ${from + count - 1} are no longer what was appended.`;
  }
}
