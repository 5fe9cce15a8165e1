import { CONVERSATION_KINDS } from '../../../../shared/model/content';
import type { FactKind } from '../../../../shared/model/loss';
import {
  MAX_NOTE_CHARS,
  type NoteItem,
  noteText,
  type RestoreNote,
} from '../../../../shared/model/restore-note';
import type { LazyStep, Step } from '../../../../shared/model/step';
import { type Moment, MomentReader, type Place } from '../../actions/moments';
import { obstacleIn } from '../../actions/obstacles';
import { readCall } from '../../actions/tool-calls';
import { StandingRules } from '../../facts/standing-rules';
import { Holdings } from '../../holdings';
import { fateIn, type HeldText, heldSummary } from '../../matching/judge';
import type { SessionView } from '../../session-view';
import { sharedTerms, termsOf } from '../../text/terms';
import type { Answered } from '../harms/sighting';
import { commandItems } from './commands';
import { conclusionItems } from './conclusions';
import { decisionItems } from './decisions';
import { findingItems } from './findings';
import type { Candidate, Recent } from './item';
import { openItems, uncommittedItems } from './open-items';
import { planItems, putOffItems } from './put-off';

/** Rules are followed from a session's start, and all else over about its last three windows. */
const RECENT_MOMENTS = 2500;
const FINDERS = [
  commandItems,
  openItems,
  findingItems,
  putOffItems,
  planItems,
  decisionItems,
  conclusionItems,
  uncommittedItems,
];
const LEAST_VALUE = 3;
const RULE_VALUE = 9;
const HARNESS_RULE_VALUE = 3.5;
/** Room for the opening sentence and the headings. */
const FRAME_CHARS = 450;

/** Takes the secrets out of a text. */
type Mask = (text: string) => string;

/** Gives the note for any summary of the same steps. It is quick enough to call at every keystroke. */
export type NoteWriter = (summary: string | null, pins?: readonly string[]) => RestoreNote;

/** The note for the compaction at `step`. It reads nothing after the cut, so that it can be given to a running agent. */
export function restoreNoteAt(
  view: SessionView,
  step: number,
  mask: Mask,
  pins: readonly string[] = [],
): RestoreNote {
  const { before, after } = view.compactionWindows(step);
  const summary = view.compactionAt(step)?.summaryState === 'none' ? '' : view.summaryText(step);
  return noteWriter(view, step, new Holdings(before), new Holdings(after), mask)(summary, pins);
}

/** For a cut after the steps before `end`, whether or not the log has it yet. */
export function noteWriter(
  view: SessionView,
  end: number,
  before: Holdings,
  after: Holdings,
  mask: Mask,
): NoteWriter {
  const textAt = ({ step, block }: Place): string => view.lazyStep(step).textOf(block);
  return writerFor(
    stepsLeadingTo(view, end, before),
    textAt,
    ({ step, block }) => after.has(step, block),
    mask,
  );
}

/** Gives only the pins and the rules that the user has stated up to the session's end, unmasked. */
export function rulesWriter(view: SessionView): NoteWriter {
  const [reader, rules] = [new MomentReader(), new StandingRules()];
  for (const step of stepsLeadingTo(view, view.session.steps, new Holdings(view.window())))
    for (const moment of reader.readOrders(step)) if (moment.type === 'user') rules.hear(moment);
  const candidates = ruleItems(rules, { lateness: ({ step }) => step / view.session.steps }).sort(
    (a, b) => b.value - a.value,
  );
  return (summary, pins = []) => compose(candidates, summary, pins, (text) => text);
}

/** For steps that are at hand, of which `kept` stay in the window. */
export function noteWriterOf(leaving: readonly Step[], kept: readonly Step[], mask: Mask): NoteWriter {
  const steps = new Map(
    [...leaving, ...kept].sort((a, b) => a.step - b.step).map((step) => [step.step, step]),
  );
  const stays = new Set(kept.map(({ step }) => step));
  const textAt = ({ step, block }: Place): string => steps.get(step)?.blocks[block]?.text ?? '';
  return writerFor(steps.values(), textAt, ({ step }) => stays.has(step), mask);
}

/** What was in the window at this cut or an earlier one. The rest lies on branches that the user left. */
function* stepsLeadingTo(view: SessionView, end: number, before: Holdings): Generator<LazyStep> {
  const onBranch = new Uint8Array(end);
  for (const step of before.steps()) onBranch[step] = 1;
  for (const { step, summaryState } of view.compactions().reverse()) {
    if (step >= end || (onBranch[step] === 0 && summaryState === 'readable')) continue;
    for (const held of new Holdings(view.compactionWindows(step).before).steps()) onBranch[held] = 1;
  }
  for (const step of view.stepInfos(0, end - 1)) if (onBranch[step.step]) yield step;
}

function writerFor(
  steps: Iterable<Step | LazyStep>,
  textAt: Recent['textAt'],
  stays: (place: Place) => boolean,
  mask: Mask,
): NoteWriter {
  const [reader, rules] = [new MomentReader(), new StandingRules()];
  const moments: Moment[] = [];
  const all = [...steps];
  const firstRecent = recentStart(all);
  for (const [at, step] of all.entries()) {
    for (const moment of at < firstRecent ? reader.readOrders(step) : reader.read(step)) {
      if (moment.type === 'user' || moment.type === 'instructions')
        rules.hear({ ...moment, text: mask(moment.text) });
      if (at >= firstRecent) moments.push(moment);
    }
  }
  const recent = recentOf(
    moments.slice(-RECENT_MOMENTS).map((moment) => masked(moment, mask)),
    textAt,
  );
  const candidates = [...ruleItems(rules, recent), ...FINDERS.flatMap((find) => find(recent))]
    .filter(({ value, place, kind }) => value >= LEAST_VALUE && (!stays(place) || kind === 'uncommitted'))
    .sort((a, b) => b.value - a.value);
  return (summary, pins = []) => compose(candidates, summary, pins, mask);
}

/** The place of the step from which on there are enough moments. */
function recentStart(steps: readonly (Step | LazyStep)[]): number {
  let count = 0;
  return steps.findLastIndex(({ sent, blocks }) => {
    for (const { kind } of blocks) if (sent && CONVERSATION_KINDS.has(kind)) count++;
    return count >= RECENT_MOMENTS;
  });
}

/** Texts are masked before they are clipped, which could leave a secret's start and make it unknown. */
function masked(moment: Moment, mask: Mask): Moment {
  if (moment.type === 'call') return moment;
  if (moment.type !== 'result') return { ...moment, text: mask(moment.text) };
  if (!moment.action || moment.action.kind === 'edit' || moment.action.kind === 'read') return moment;
  const input = mask(moment.action.input);
  const { tool, place } = moment.action;
  const action =
    input === moment.action.input
      ? moment.action
      : { ...readCall({ tool, text: input }), tool, place, input };
  return { ...moment, action, output: obstacleIn(moment) ? mask(moment.output) : moment.output };
}

function recentOf(moments: Moment[], textAt: Recent['textAt']): Recent {
  const stepOf = (moment: Moment | undefined): number =>
    moment?.type === 'call' ? moment.call.place.step : (moment?.place.step ?? 0);
  const [first, last] = [stepOf(moments[0]), stepOf(moments.at(-1))];
  const passed = moments.filter(
    (moment): moment is Answered => moment.type === 'result' && moment.action !== undefined && !moment.failed,
  );
  return {
    moments,
    passed,
    textAt,
    lateness: ({ step }) => Math.max(0, step - first) / Math.max(1, last - first),
  };
}

/** An agent sends its instruction files again by itself as a rule, so theirs come after all that it would not. */
function ruleItems(rules: StandingRules, { lateness }: Pick<Recent, 'lateness'>): Candidate[] {
  return rules.latest().map(({ text, place, isUsers, weight }) => ({
    kind: 'rule',
    text: isUsers ? `The user said “${text}”` : `An instruction file or skill says “${text}”`,
    place,
    value: (isUsers ? RULE_VALUE : HARNESS_RULE_VALUE) * (0.5 + weight / 2) + lateness(place) / 2,
    gist: { sentences: [text] },
  }));
}

function compose(
  candidates: readonly Candidate[],
  summaryText: string | null,
  pins: readonly string[],
  mask: Mask,
): RestoreNote {
  const summary = heldSummary(summaryText);
  const items: NoteItem[] = [];
  const told: Set<string>[] = [];
  let room = MAX_NOTE_CHARS - FRAME_CHARS;
  const add = (item: NoteItem): void => {
    const text = mask(item.text);
    if (text.length + 3 > room) return;
    room -= text.length + 3;
    items.push({ ...item, text });
  };
  for (const text of pins) add({ kind: 'pin', text, sourceStep: null, line: null });
  for (const { kind, text, place, gist } of candidates) {
    if (text.length + 3 > room || isHeld(gist, summary)) continue;
    // A line that was put back is held, although its gist may be in other words.
    if (summaryText?.includes(text)) continue;
    const terms = termsOf(gist.sentences?.join(' ') ?? '');
    if (
      kind !== 'rule' &&
      terms.size > 0 &&
      told.some((other) => sharedTerms(terms, other) >= 0.7 * terms.size)
    )
      continue;
    told.push(terms);
    add({ kind, text, sourceStep: place.step, line: place.line });
  }
  return { text: noteText(items), items };
}

function isHeld({ sentences = [], names = [] }: Candidate['gist'], summary: HeldText): boolean {
  const holds = (kind: FactKind, texts: string[]): boolean =>
    texts.every((text) => fateIn([summary], { kind, text }) === 'summarized');
  return holds('instruction', sentences) && holds('identifier', names);
}
