import { type BlockInfo, ROLE_OF_KIND } from '../../shared/model/content';
import type { LazyStep } from '../../shared/model/step';
import { isRange, type WindowEntry } from '../../shared/model/window';
import { estimateTokens } from '../support/tokens';
import type { SessionView } from './session-view';

/** One block as the model had it. Tokens are uncalibrated. */
export interface WindowBlock extends BlockInfo {
  step: number;
  block: number;
  /** A stub stands in for the step's content. */
  pruned: boolean;
  readText(): string;
}

/** The steps that a window names, in order, each with the entry that names it. */
export function* windowSteps(
  reader: SessionView,
  entries: WindowEntry[],
): Generator<[LazyStep, WindowEntry]> {
  for (const entry of entries) {
    for (const step of isRange(entry)
      ? reader.stepInfos(entry.from, entry.to)
      : [reader.lazyStep(entry.step)]) {
      if (step.sent) yield [step, entry];
    }
  }
}

export function blocksOfEntry(step: LazyStep, entry: WindowEntry): WindowBlock[] {
  if ('stub' in entry) {
    const { stub } = entry;
    const { kind = 'tool-result', tool, callId } = step.blocks[0] ?? {};
    const info = { kind, tool, callId, tokens: estimateTokens(stub), length: stub.length, line: step.line };
    return [{ ...info, step: step.step, block: 0, pruned: true, readText: () => stub }];
  }
  const blocks = step.blocks.map((info, block) => ({
    ...info,
    step: step.step,
    block,
    pruned: false,
    readText: () => step.textOf(block),
  }));
  const named = 'block' in entry ? blocks.slice(entry.block, entry.block + 1) : blocks;
  return named.filter(({ unsent }) => !unsent);
}

/** The blocks of a window, with each text read only on demand. */
export function* windowBlocks(reader: SessionView, entries: WindowEntry[]): Generator<WindowBlock> {
  for (const [step, entry] of windowSteps(reader, entries)) yield* blocksOfEntry(step, entry);
}

/** All that the model was sent, in its order: the preamble, then the `blocks` of the window after `step`. */
export function asSent(reader: SessionView, step: number, blocks: Iterable<WindowBlock>): WindowBlock[] {
  const preamble = reader.preambleAt(step);
  const sent = [preamble ? blocksOfEntry(preamble, { from: preamble.step, to: preamble.step }) : []];
  const waiting: Record<'first' | 'middle' | 'last', WindowBlock[]> = { first: [], middle: [], last: [] };
  for (const block of blocks) {
    const role = ROLE_OF_KIND[block.kind];
    if (role === 'assistant' || role === 'tool') {
      sent.push(waiting.first.splice(0), waiting.middle.splice(0));
      sent.push(role === 'assistant' ? waiting.last.splice(0) : [], [block]);
    } else waiting[block.order ?? 'middle'].push(block);
  }
  return [...sent, waiting.first, waiting.middle, waiting.last].flat();
}

/** The latest call at or before `step` since the window was last cut. */
export function recordedSizeAt(reader: SessionView, step: number): { tokens: number; step: number } | null {
  const { anchor } = reader.sizeAt(step);
  const epochStart = reader.epochAt(step)?.firstStep ?? 0;
  return anchor && anchor.step >= epochStart && anchor.step <= step ? anchor : null;
}
