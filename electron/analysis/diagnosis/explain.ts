import type { Harm, Source } from '../../../shared/model/diagnosis';
import { MemscopeError } from '../../../shared/model/errors';
import type { LazyStep } from '../../../shared/model/step';
import { oneLine } from '../../support/text';
import { Holdings } from '../holdings';
import { fateIn, type HeldText, heldSummary } from '../matching/judge';
import type { SessionView } from '../session-view';
import { likeness } from '../text/terms';
import { windowBlocks } from '../window';
import { bestPassages, type Passage, queryOf, searchWordsOf, type WordWeights } from './recall';

const MAX_SOURCES = 5;
/** A step is about what surrounds it: the words that led to a call, and its result. By distance from the step. */
const NEIGHBOURS: [offset: number, weight: number][] = [
  [-1, 0.4],
  [0, 1],
  [1, 0.6],
  [2, 0.4],
  [3, 0.3],
  [4, 0.3],
];
const ASKED_CHARS = 1500;
const RESULT_SHARE = 0.5;
/** What the agent could still see is seldom the answer, and its neighbours always resemble a step. */
const VISIBLE_WEIGHT = 0.25;
/** What lay close before the cut was more likely still in use. */
const AGE_COST = 0.1;
const RESUMING_AGE_COST = 1;
const RESUMING_STEPS = 5;
const SAME_KIND_WEIGHT = 0.85;
const LIKENESS_COST = 0.4;
const STATES = { lost: 'gone', unknown: 'unknown', summarized: 'summary' } as const;

/** What the agent once knew about a step, best first. `harms` are those already traced, whose sources lead. */
export function explainStep(view: SessionView, step: number, harms: readonly Harm[]): Source[] {
  const query = queryOf(
    NEIGHBOURS.flatMap(([offset, weight]) =>
      step + offset < 0
        ? []
        : [...view.stepInfos(step + offset, step + offset)].flatMap((one) => askedBy(one, weight)),
    ),
  );
  const traced = harms.filter(
    (harm) => harm.kind !== 'reread' && harm.step <= step + 1 && harm.step >= step - 1,
  );
  const leading = traced.map(({ sourceStep, sourceLine, knew }) => ({
    step: sourceStep,
    block: 0,
    line: sourceLine,
    kind: view.lazyStep(sourceStep).blocks.at(-1)?.kind ?? 'reply',
    text: oneLine(knew, 600),
    score: Infinity,
  }));
  return step === 0 ? [] : sourcesOf(view, step - 1, query, leading);
}

/** The step that holds a line of the log. A line that holds no message belongs to the step before it. */
export function stepAtLine(view: SessionView, line: number): number {
  let [found, lastLine] = [0, 0];
  for (const step of view.stepInfos()) {
    const lines = [step.line, ...step.blocks.map((block) => block.line)].filter((one) => one !== null);
    if (lines.includes(line)) return step.step;
    if (step.line !== null && step.line < line) found = step.step;
    for (const one of lines) lastLine = Math.max(lastLine, one);
  }
  if (line <= lastLine) return found;
  throw new MemscopeError(
    'bad-input',
    `There is no message at line ${line}: the last one is at line ${lastLine}.`,
  );
}

function askedBy({ blocks, textOf, type }: LazyStep, weight: number): [string, number][] {
  return blocks.flatMap(({ kind, unreadable }, at): [string, number][] =>
    unreadable || type === 'compaction'
      ? []
      : [[textOf(at).slice(0, ASKED_CHARS), kind === 'tool-result' ? weight * RESULT_SHARE : weight]],
  );
}

function sourcesOf(view: SessionView, lastStep: number, query: WordWeights, leading: Passage[]): Source[] {
  const window = view.window(lastStep);
  const held = new Holdings(window);
  const cutStep = view.compactions().findLast(({ step }) => step <= lastStep)?.step ?? lastStep;
  // Right after a cut, the agent takes up what it was last doing.
  const ageCost = lastStep - cutStep < RESUMING_STEPS ? RESUMING_AGE_COST : AGE_COST;
  const weightOf = (step: number): number =>
    held.has(step) ? VISIBLE_WEIGHT : 1 / (1 + ageCost * Math.log2(1 + Math.max(0, cutStep - step) / 50));
  const found = bestPassages(view, lastStep + 1, query, { count: 8 * MAX_SOURCES, weightOf });
  const summaries = summariesIn(view, lastStep, held);
  return varied([...leading, ...found]).map(({ step, line, kind, text }) => {
    const state = held.has(step) ? 'verbatim' : STATES[fateIn(summaries, { kind: 'task', text })];
    return { step, line, state, kind, text };
  });
}

/** Five runs of one command say no more than one does, so each pick counts against its likes. */
function varied(passages: Passage[]): Passage[] {
  const chosen: Passage[] = [];
  let left = passages.map((passage) => ({
    passage,
    score: passage.score,
    words: searchWordsOf(passage.text),
  }));
  while (chosen.length < MAX_SOURCES && left.length > 0) {
    const best = left.reduce((one, other) => (other.score > one.score ? other : one));
    chosen.push(best.passage);
    // A call, its result and the remark on it are one moment.
    left = left.filter(({ passage }) => Math.abs(passage.step - best.passage.step) > 1);
    for (const one of left) {
      const sameKind = one.passage.kind === best.passage.kind ? SAME_KIND_WEIGHT : 1;
      one.score *= sameKind * (1 - LIKENESS_COST * likeness(one.words, best.words));
    }
  }
  return chosen;
}

function summariesIn(view: SessionView, step: number, held: Holdings): HeldText[] {
  const summaries = [...windowBlocks(view, view.window(step))]
    .filter(({ kind, pruned }) => kind === 'summary' && !pruned)
    .map(({ unreadable, readText }) => heldSummary(unreadable ? null : readText()));
  const isMissing =
    view.compactions().findLast((one) => one.kind === 'summary' && one.step <= step && held.has(one.step))
      ?.summaryState === 'missing';
  return isMissing ? [...summaries, heldSummary(null)] : summaries;
}
