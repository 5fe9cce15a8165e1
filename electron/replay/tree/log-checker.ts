import { crc32 } from 'node:zlib';
import type { TreeMessage } from '../../../shared/model/tree';
import { passingUtf8 } from '../../support/utf8';
import type { Evidence } from './evidence';
import type { TreeBoard } from './view-checker';

const MESSAGES_PER_READ = 64;

/** Judges `nothing-lost`. It keeps checksums and not messages, since the log need not fit in memory. */
export class LogChecker {
  private readonly board: TreeBoard;
  /** Of the first 0, 1, 2… messages, so that any stretch of the log can be checked in one read. */
  private readonly checksums = [0];

  constructor(board: TreeBoard) {
    this.board = board;
  }

  private get count(): number {
    return this.checksums.length - 1;
  }

  afterAppend(store: Evidence, { kind, text }: TreeMessage): void {
    const id = this.count;
    this.checksums.push(crc32(passingUtf8(text), crc32(kind, this.checksums[id])));
    this.board.check('nothing-lost', this.fault(store, id, 1));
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
    if (count > 1) return `Messages ${from} to ${from + count - 1} are no longer what was appended.`;
    return stored ? `Message ${from} is not what was appended.` : `Message ${from} is not in the log.`;
  }
}
