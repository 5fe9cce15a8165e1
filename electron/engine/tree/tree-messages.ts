import { type BlockKind, blockText } from '../../../shared/model/content';
import type { Step } from '../../../shared/model/step';
import type { TreeMessage } from '../../../shared/model/tree';

const TREE_KINDS: Record<BlockKind, string | null> = {
  prompt: 'user',
  reply: 'reply',
  'tool-call': 'tool',
  'tool-result': 'echo',
  system: 'note',
  injected: 'note',
  summary: 'note',
  thinking: null,
};

/** One message for each block of a step. Thinking and empty texts are left out. */
export function treeMessages({ step, time, blocks }: Step): TreeMessage[] {
  return blocks.flatMap((block) => {
    const kind = TREE_KINDS[block.kind];
    const text = blockText(block);
    return kind === null || text === '' ? [] : [{ kind, text, time, step }];
  });
}
