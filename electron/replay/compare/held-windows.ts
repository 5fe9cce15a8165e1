import { LRUCache } from 'lru-cache';
import { bisect } from '../../../shared/model/bisect';
import type { LazyStep, Step } from '../../../shared/model/step';
import { type HeldText, heldMessages, heldSummary } from '../../analysis/matching/judge';
import { withTexts } from '../engine/conversation';
import type { Checkpoint } from './policy-run';

const CACHED_CHARS = 8_000_000;

/** All that a window holds from one checkpoint to the next. */
export interface HeldWindow {
  has(step: number): boolean;
  /** Its summaries, and its messages up to one of the cuts. */
  textsUpTo(cut: number): Iterable<HeldText>;
}

/**
 * Makes windows searchable. The messages between two cuts count for the same facts, so they are joined
 * into one text: a search then costs as much as the window has cuts, and not as it has messages.
 */
export class HeldWindows {
  private readonly texts = new LRUCache<string, HeldText>({ maxSize: CACHED_CHARS });

  /** `cuts` are in order. */
  constructor(
    private readonly infos: readonly LazyStep[],
    private readonly cuts: readonly number[],
  ) {}

  /** `end` is the step of the next checkpoint. */
  of({ step: start, wholeSteps, parts }: Checkpoint, end: number): HeldWindow {
    const carried = Array.from(wholeSteps, (step) => this.infos[step]);
    const added = this.infos.slice(start, end).filter(({ type }) => type !== 'compaction');
    const steps = [...carried, ...added].filter((step) => step?.sent) as LazyStep[];
    const summaries = parts.flatMap((part) =>
      'summary' in part ? heldSummary(part.summary) : heldBlock(this.infos[part.step], part.block),
    );
    const byCut = new Map<number, LazyStep[]>();
    for (const step of steps) {
      if (step.type === 'compaction') summaries.push(...step.blocks.flatMap((_, at) => heldBlock(step, at)));
      else {
        const cut = this.cutAfter(step.step);
        if (!byCut.get(cut)?.push(step)) byCut.set(cut, [step]);
      }
    }
    const spans = Array.from(byCut, ([cut, span]) => ({ cut, read: this.readerOf(span) })).reverse();
    const present = new Set(steps.map(({ step }) => step));
    return {
      has: (step) => present.has(step),
      *textsUpTo(cut) {
        yield* summaries;
        for (const span of spans) if (span.cut <= cut) yield span.read();
      },
    };
  }

  private cutAfter(step: number): number {
    const { cuts } = this;
    return cuts[bisect(0, cuts.length, (at) => (cuts[at] as number) >= step)] ?? Infinity;
  }

  private readerOf(span: LazyStep[]): () => HeldText {
    const key = span.map(({ step }) => step).join();
    return () => {
      const known = this.texts.get(key);
      if (known) return known;
      const text = heldMessages(readOneByOne(span));
      const chars = span.flatMap(({ blocks }) => blocks).reduce((sum, { length }) => sum + length, 1);
      this.texts.set(key, text, { size: Math.min(chars, CACHED_CHARS) });
      return text;
    };
  }
}

function* readOneByOne(steps: LazyStep[]): Generator<Step> {
  for (const step of steps) yield withTexts(step);
}

function heldBlock(step: LazyStep | undefined, at: number): HeldText[] {
  const block = step?.blocks[at];
  if (!step?.sent || !block) return [];
  if (block.kind === 'summary') return [heldSummary(block.unreadable ? null : step.textOf(at))];
  return [heldMessages([{ step: step.step, blocks: [{ ...block, text: step.textOf(at) }] }])];
}
