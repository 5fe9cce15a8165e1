import type { NodeAddress } from '../../../shared/model/tree';
import { TreeReader } from '../../store/tree/tree-reader';

/** The checkers' own way into a run's file, which no defect touches. */
export class Evidence extends TreeReader {
  private latest: (NodeAddress & { text: string }) | null = null;

  /** Both views' checkers ask for each new leaf in turn, so the last answer is kept. */
  override nodeText({ level, index }: NodeAddress): string | undefined {
    if (this.latest?.level === level && this.latest.index === index) return this.latest.text;
    const text = super.nodeText({ level, index });
    this.latest = text === undefined ? null : { level, index, text };
    return text;
  }
}
