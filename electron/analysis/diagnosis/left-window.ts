import { type BlockKind, blockText } from '../../../shared/model/content';
import type { BlockEntry } from '../../../shared/model/window';
import { textStart } from '../../support/text';
import { Holdings } from '../holdings';
import type { SessionView } from '../session-view';
import { likeness } from '../text/terms';
import { bestPassages, searchWordsOf, type WordWeights } from './recall';

/** Answers an agent's question from what has left its window. */

export interface RecalledPart {
  step: number;
  kind: BlockKind;
  isError: boolean;
  text: string;
  /** There is more of the block than this. */
  isClipped: boolean;
}

export interface Recalled {
  /** One message, or a tool call and its result. */
  parts: RecalledPart[];
  /** The share of the question's words that it holds. */
  coverage: number;
}

export interface RecallOptions {
  count: number;
  /** Takes the secrets out of a text, before it is clipped. */
  mask(text: string): string;
  /** For another session than the asker's, of which nothing is in the asker's window. */
  whole?: boolean;
  /** Earlier questions and answers, which would match best and say nothing new. */
  isEcho?(text: string): boolean;
}

const SHOWN_CHARS = 1000;
const CALL_CHARS = 300;
const CANDIDATES_PER_ANSWER = 6;
/** A result lies this close to its call, also among parallel calls. */
const PAIR_STEPS = 30;
/** What scores far below the best shares only a common word with the question. */
const LEAST_SHARE_OF_BEST = 0.3;
const SAME_TEXT_LIKENESS = 0.9;
const JOINED_NAME = /_|[a-z][A-Z]/;

/** Also the parts of a name, since an agent that asks for the "retry limit" has forgotten `MAX_RETRY_LIMIT`. */
function wordsOf(text: string): Set<string> {
  const words = searchWordsOf(text);
  const names = (text.match(/\w{3,80}/g) ?? []).filter((word) => JOINED_NAME.test(word));
  const parted = names.join(' ').replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ');
  for (const word of searchWordsOf(parted)) words.add(word);
  return words;
}

/** Best first. */
export function recall(view: SessionView, question: string, options: RecallOptions): Recalled[] {
  const { count, mask, whole = false, isEcho = () => false } = options;
  const query: WordWeights = new Map(Array.from(wordsOf(question), (word) => [word, 1]));
  const held = new Holdings(whole ? [] : view.window());
  const passages = bestPassages(view, view.session.steps, query, {
    count: count * CANDIDATES_PER_ANSWER,
    weightOf: (step) => (held.has(step) ? 0 : 1),
    wordsOf,
    skips: isEcho,
  });
  const found: (Recalled & { words: Set<string> })[] = [];
  const shown = new Set<string>();
  for (const passage of passages) {
    if (found.length === count || passage.score < LEAST_SHARE_OF_BEST * (passages[0]?.score ?? 0)) break;
    const places = withPartner(view, passage);
    const key = places.map(({ step, block }) => `${step} ${block}`).join();
    if (shown.has(key)) continue;
    shown.add(key);
    const parts = places.map((place) => partAt(view, place, query, mask, place === passage));
    const words = wordsOf(parts.map(({ text }) => text).join('\n'));
    const coverage = [...query.keys()].filter((word) => words.has(word)).length / query.size;
    // A secret that was asked for by its value is masked, and its place stays unknown too.
    if (coverage > 0 && !found.some((other) => likeness(other.words, words) >= SAME_TEXT_LIKENESS))
      found.push({ parts, coverage, words });
  }
  return found.map(({ parts, coverage }) => ({ parts, coverage }));
}

/** A question often names the command, and is about what that printed. */
function withPartner(view: SessionView, place: BlockEntry): BlockEntry[] {
  const { kind, callId } = view.lazyStep(place.step).blocks[place.block] ?? {};
  if (callId === undefined) return [place];
  const isCall = kind === 'tool-call';
  const near = isCall
    ? [...view.stepInfos(place.step, place.step + PAIR_STEPS)]
    : [...view.stepInfos(place.step - PAIR_STEPS, place.step)].reverse();
  for (const { step, blocks } of near) {
    const block = blocks.findIndex((other) => other.callId === callId && other.kind !== kind);
    if (block >= 0) return isCall ? [place, { step, block }] : [{ step, block }, place];
  }
  return [place];
}

function partAt(
  view: SessionView,
  { step, block }: BlockEntry,
  query: WordWeights,
  mask: RecallOptions['mask'],
  isMatch: boolean,
): RecalledPart {
  const { blocks, textOf } = view.lazyStep(step);
  const { kind = 'reply', tool, isError = false } = blocks[block] ?? {};
  const whole = mask(blockText({ kind, tool, text: textOf(block) }));
  const room = kind === 'tool-call' && !isMatch ? CALL_CHARS : SHOWN_CHARS;
  const start = whole.length <= room ? 0 : bestStart(whole, room, query);
  const text = textStart(whole.slice(start), room).toWellFormed();
  return { step, kind, isError, text, isClipped: text.length < whole.length };
}

/** Of the stretch that has most of the question, where a word counts less the more often the text has it. */
function bestStart(text: string, room: number, query: WordWeights): number {
  const stride = room / 4;
  const stretches: string[][] = [];
  const holders = new Map<string, number>();
  // A stretch is the middle half of what is shown, so that a match has something on either side.
  for (let start = 0; start < text.length; start += stride) {
    const asked = [...wordsOf(text.slice(start, start + 2 * stride))].filter((word) => query.has(word));
    for (const word of asked) holders.set(word, (holders.get(word) ?? 0) + 1);
    stretches.push(asked);
  }
  const weights = stretches.map((asked) =>
    asked.reduce((sum, word) => sum + Math.log(1 + stretches.length / (holders.get(word) ?? 1)), 0),
  );
  const best = weights.reduce((one, weight, at) => (weight > (weights[one] ?? 0) ? at : one), 0);
  const start = Math.max(0, Math.min((best - 1) * stride, text.length - room));
  return start === 0 ? 0 : start + text.slice(start, start + stride / 2).indexOf('\n') + 1;
}
