import { crc32 } from 'node:zlib';
import type { TreeMessage } from '../../../shared/model/tree';
import type { TreeReader } from '../../store/tree/tree-reader';
import type { TreeBoard } from './view-checker';

/** Judges `nothing-lost`. It keeps a checksum of each message, since the log need not fit in memory. */
export class LogChecker {
  private readonly board: TreeBoard;
  private readonly checksums: number[] = [];

  constructor(board: TreeBoard) {
    this.board = board;
  }

  afterAppend(store: TreeReader, { kind, text }: TreeMessage): void {
    const id = this.checksums.push(crc32(text, crc32(kind))) - 1;
    this.board.check('nothing-lost', this.fault(store, id));
  }

  checkCount(store: TreeReader): void {
    const [held, appended] = [store.messageCount(), this.checksums.length];
    this.board.check(
      'nothing-lost',
      held === appended ? null : `The log holds ${held} of ${appended} messages.`,
    );
  }

  checkAll(store: TreeReader): void {
    for (let id = 0; id < this.checksums.length; id++)
      this.board.check('nothing-lost', this.fault(store, id));
  }

  private fault(store: TreeReader, id: number): string | null {
    const stored = store.messageBytes(id);
    if (!stored) return `Message ${id} is not in the log.`;
    if (crc32(stored.bytes, crc32(stored.kind)) === this.checksums[id]) return null;
    return `Message ${id} is not what was appended: the log holds ${stored.bytes.length} bytes that differ from it.`;
  }
}
