import { type BlockKind, blockText } from '../../../shared/model/content';
import type { LazyStep } from '../../../shared/model/step';
import { oneLine } from '../../support/text';
import type { SessionView } from '../session-view';
import { termsOf } from '../text/terms';

/** Each word of a question, with how much it counts. */
export type WordWeights = Map<string, number>;

export interface Passage {
  step: number;
  block: number;
  line: number | null;
  kind: BlockKind;
  text: string;
  score: number;
}

interface Candidate extends Omit<Passage, 'text' | 'score'> {
  start: number;
  words: number;
  asked: string[];
}

interface Search {
  count: number;
  /** Favours some steps, and leaves out those that it gives 0. */
  weightOf(step: number): number;
  wordsOf?(text: string): Set<string>;
  /** Leaves out a block, by its text. */
  skips?(text: string): boolean;
}

const PASSAGE_CHARS = 1600;
/** So that a word which lies across two passages is whole in the first. */
const OVERLAP_CHARS = 80;
const SHOWN_CHARS = 600;
/** A session is searched in parts of this many steps, so that memory stays flat. */
const STEPS_PER_PART = 4000;
const BM25 = { saturation: 1.2, lengthShare: 0.6, usualWords: 60, rarityPower: 1.5 };
/** What the agent said and did tells more of what it knew than the files that passed through it. */
const KIND_WEIGHT: Record<BlockKind, number> = {
  prompt: 1.15,
  reply: 1.1,
  thinking: 0.7,
  'tool-call': 1.1,
  'tool-result': 0.85,
  injected: 0.7,
  summary: 0,
  system: 0,
};
const CODE_NAME = /[a-z][A-Z]/;
const JSON_NOISE = /"\w+":|\\[ntr]/g;

/** Stems for prose, and whole names for code, since many names share a stem. */
export function searchWordsOf(text: string): Set<string> {
  const plain = text.replace(JSON_NOISE, ' ');
  const words = termsOf(plain);
  for (const word of plain.match(/\w{5,80}/g) ?? []) if (CODE_NAME.test(word)) words.add(word.toLowerCase());
  return words;
}

export function queryOf(parts: Iterable<[text: string, weight: number]>): WordWeights {
  const query: WordWeights = new Map();
  for (const [text, weight] of parts) {
    const words = searchWordsOf(text);
    // A long text would drown a short one.
    const each = weight / Math.max(1, Math.sqrt(words.size / 20));
    for (const word of words) query.set(word, (query.get(word) ?? 0) + each);
  }
  return query;
}

/** The passages before a step that best answer a query, by BM25, at most one of a step. */
export function bestPassages(
  view: SessionView,
  beforeStep: number,
  query: WordWeights,
  search: Search,
): Passage[] {
  const { count, weightOf } = search;
  let best: (Candidate & { score: number })[] = [];
  for (let end = beforeStep; end > 0 && query.size > 0; end -= STEPS_PER_PART) {
    // The first part reaches into the second, so that no part is too short to tell a rare word from a common one.
    const from = end < 1.5 * STEPS_PER_PART ? 0 : end - STEPS_PER_PART;
    const { candidates, passages } = candidatesIn(view.stepInfos(from, end - 1), query, search);
    const holders = new Map<string, number>();
    for (const { asked } of candidates)
      for (const word of asked) holders.set(word, (holders.get(word) ?? 0) + 1);
    const scored = candidates.map((candidate) => {
      const length = 1 - BM25.lengthShare + (BM25.lengthShare * candidate.words) / BM25.usualWords;
      let score = 0;
      for (const word of candidate.asked) {
        const held = holders.get(word) ?? 0;
        const rarity = Math.log(1 + (passages - held + 0.5) / (held + 0.5));
        score += ((query.get(word) ?? 0) * rarity ** BM25.rarityPower) / (1 + BM25.saturation * length);
      }
      return { ...candidate, score: score * KIND_WEIGHT[candidate.kind] * weightOf(candidate.step) };
    });
    const steps = new Set<number>();
    best = [...best, ...scored]
      .sort((a, b) => b.score - a.score || b.step - a.step)
      .filter(({ step }) => steps.size < count && !steps.has(step) && steps.add(step));
    if (from === 0) break;
  }
  return best.map(({ step, block, line, kind, start, score }) => {
    const whole = view.lazyStep(step).textOf(block);
    const passage = whole.slice(start, start + PASSAGE_CHARS);
    const text = shownPart(kind === 'tool-call' ? withoutJson(passage) : passage, query);
    return { step, block, line, kind, score, text };
  });
}

function candidatesIn(
  steps: Iterable<LazyStep>,
  query: WordWeights,
  { weightOf, wordsOf = searchWordsOf, skips }: Search,
): { candidates: Candidate[]; passages: number } {
  const candidates: Candidate[] = [];
  let passages = 0;
  for (const { step, sent, blocks, textOf } of steps) {
    if (!sent || weightOf(step) === 0) continue;
    for (const [block, { kind, tool, line, unreadable }] of blocks.entries()) {
      const text = unreadable || KIND_WEIGHT[kind] === 0 ? '' : textOf(block);
      if (skips?.(blockText({ kind, tool, text }))) continue;
      for (let start = 0; start < text.length; start += PASSAGE_CHARS, passages++) {
        const words = wordsOf(text.slice(start, start + PASSAGE_CHARS + OVERLAP_CHARS));
        const asked = [...words].filter((word) => query.has(word));
        if (asked.length > 0) candidates.push({ step, block, line, kind, start, words: words.size, asked });
      }
    }
  }
  return { candidates, passages };
}

/** The stretch of a passage that has most of the query. */
function shownPart(passage: string, query: WordWeights): string {
  let best = { start: 0, weight: -1 };
  for (let start = 0; start === 0 || start + SHOWN_CHARS / 2 < passage.length; start += SHOWN_CHARS / 3) {
    const words = searchWordsOf(passage.slice(start, start + SHOWN_CHARS));
    const weight = [...words].reduce((sum, word) => sum + (query.get(word) ?? 0), 0);
    if (weight > best.weight) best = { start, weight };
  }
  const part = passage.slice(best.start);
  return oneLine(best.start === 0 ? part : `…${part.replace(/^\S{0,30} /, '')}`, SHOWN_CHARS);
}

/** A call's arguments as `name: value`, also where only a part of them is at hand. */
function withoutJson(input: string): string {
  return input
    .replace(/(?:^\{|"?,)"(\w+)":"?|"?\}$/g, (_, name?: string) => (name ? ` ${name}: ` : ''))
    .replace(/\\(["\\nt])/g, (_, escaped: string) => (/[nt]/.test(escaped) ? ' ' : escaped));
}
