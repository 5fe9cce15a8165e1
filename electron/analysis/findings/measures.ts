import type { Compaction } from '../../../shared/model/compaction';
import type { BlockInfo } from '../../../shared/model/content';
import type { StepInfo } from '../../../shared/model/step';
import { type WindowEntry, windowItems } from '../../../shared/model/window';
import { estimateTokens } from '../../support/tokens';
import type { RuleInput } from './rule';

export function tokensOf(blocks: readonly BlockInfo[]): number {
  return blocks.reduce((sum, block) => sum + block.tokens, 0);
}

/** The calibrated size of the blocks of a window that `counts` accepts. */
export function windowTokens(
  { reader, steps }: RuleInput,
  window: WindowEntry[],
  counts: (block: BlockInfo) => boolean = () => true,
): number {
  let total = 0;
  for (const { step, block, stub } of windowItems(window)) {
    const info = steps.get(step);
    if (stub !== undefined) total += estimateTokens(stub);
    else if (info?.sent)
      total += tokensOf(info.blocks.filter((it, at) => (block ?? at) === at && counts(it)));
  }
  return total * reader.session.scale;
}

/** The recorded size right after a compaction: the next call's context, less what arrived in between. */
export function recordedSizeAfter(
  { reader, steps }: RuleInput,
  { step, tokensAfter }: Compaction,
): number | null {
  if (tokensAfter === null) return null;
  let arrived = 0;
  for (let next = step + 1; next < steps.length; next++) {
    const { call, type, sent, blocks } = steps.get(next) as StepInfo;
    if (call) return Math.max(0, tokensAfter - arrived * reader.session.scale);
    if (type === 'compaction') break;
    if (sent) arrived += tokensOf(blocks);
  }
  return null;
}

/** The compactions with a summary that we can read, and its text. */
export function* readableSummaries({
  steps,
  compactions,
}: RuleInput): Generator<{ compaction: Compaction; text: string }> {
  for (const compaction of compactions) {
    const step = steps.get(compaction.step);
    if (!step || compaction.summaryState !== 'readable') continue;
    const texts = step.blocks.flatMap(({ kind }, block) => (kind === 'summary' ? step.textOf(block) : []));
    yield { compaction, text: texts.join('\n') };
  }
}

/** The longest runs of at least `minLength` items, in which each follows from the one before. */
export function runsOf<Item>(
  items: readonly Item[],
  minLength: number,
  follows: (previous: Item, item: Item) => boolean,
): Item[][] {
  const runs: Item[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && follows(run.at(-1) as Item, item)) run.push(item);
    else runs.push([item]);
  }
  return runs.filter((run) => run.length >= minLength);
}
