import type { Compaction } from '../../../shared/model/compaction';
import type { Harm } from '../../../shared/model/diagnosis';
import type { GivenNote } from '../../../shared/model/given-back';
import type { Epoch } from '../../../shared/model/window';
import type { Moment, Place } from '../actions/moments';
import { notesGivenAfter } from '../given-back';
import { Holdings } from '../holdings';
import { fateIn, type HeldText, heldSummary } from '../matching/judge';
import type { SessionView } from '../session-view';
import { excerptStart } from './excerpt-start';
import { forgotWhatWorked } from './harms/forgot-what-worked';
import { guessedPath, repeatedSearches } from './harms/lost-conclusion';
import { misusedName } from './harms/misused-name';
import { repeatedDeed, repeatedEdit } from './harms/redid-work';
import { refusedEdit, repeatedFailure } from './harms/repeated-failure';
import { reread } from './harms/reread';
import { ruleBroken } from './harms/rule-broken';
import type { Scene, Sighting } from './harms/sighting';
import { userRepeated } from './harms/user-repeated';

/** Where several see the same step, the first one names the harm. */
const DETECTORS = [
  ruleBroken,
  refusedEdit,
  repeatedFailure,
  forgotWhatWorked,
  misusedName,
  guessedPath,
  userRepeated,
  repeatedDeed,
  repeatedEdit,
  repeatedSearches,
  reread,
];

/** What followed one compaction. */
export interface Aftermath {
  harms: Map<string, Harm>;
  rereadTokens: number;
}

/** Finds what went wrong after each cut, and traces it back. It is shown a session once, in order. */
export class HarmFinder implements Scene {
  cuts = 0;
  private readonly detectors = DETECTORS.map((detector) => detector(this));
  /** For each step, the compaction that last took it out of the window, or 0. */
  private readonly takenAt: Int32Array;
  private readonly aftermaths = new Map<number, Aftermath>();
  private carried = new Holdings([]);
  private appendsFrom = 0;
  private summary: { step: number; text: HeldText } | null = null;
  private readonly givenAfter: (step: number) => GivenNote[];
  /** The restore notes that followed the latest summary. */
  private given: { step: number; text: HeldText }[] = [];

  constructor(private readonly view: SessionView) {
    this.givenAfter = notesGivenAfter(view);
    this.takenAt = new Int32Array(view.session.steps);
    const start = excerptStart(view);
    this.takenAt.fill(start - 1, 0, start);
  }

  enter(epoch: Epoch): void {
    this.carried = new Holdings(epoch.carried);
    this.appendsFrom = epoch.appendsFrom;
  }

  cut({ step, kind, summaryState }: Compaction, before: Holdings, after: Holdings): void {
    this.cuts++;
    for (const held of before.steps()) if (before.has(held) && !after.has(held)) this.takenAt[held] = step;
    if (kind !== 'summary') return;
    this.given = this.givenAfter(step).map((note) => ({
      step: note.afterStep,
      text: heldSummary(note.text),
    }));
    this.summary = { step, text: heldSummary(summaryState === 'none' ? '' : this.view.summaryText(step)) };
  }

  see(moment: Moment): void {
    let first: Sighting | undefined;
    for (const detect of this.detectors) {
      const sighting = detect(moment);
      first ??= sighting;
    }
    if (first && !this.wasGivenBack(first)) this.record(first);
  }

  /** Then the agent could read it as if it had never left. A note that names a file does not bring its text back. */
  private wasGivenBack({ kind, at, known }: Sighting): boolean {
    const notes = this.given.flatMap(({ step, text }) => (step < at.step ? text : []));
    return kind !== 'reread' && fateIn(notes, known) === 'summarized';
  }

  /** Hands over what has been seen of a compaction, and forgets it. */
  take(step: number): Aftermath {
    const aftermath = this.aftermathOf(step);
    this.aftermaths.delete(step);
    return aftermath;
  }

  isVisible({ step }: Place): boolean {
    return step >= this.appendsFrom || this.carried.has(step);
  }

  isGone(place: Place): boolean {
    return this.takenAt[place.step] !== 0 && !this.isVisible(place);
  }

  readonly textAt = ({ step, block }: Place): string => this.view.lazyStep(step).textOf(block);

  addReread(tokens: number, source: Place): number {
    const aftermath = this.aftermathOf(this.blamed(source));
    aftermath.rereadTokens += Math.round(tokens * this.view.session.scale);
    return aftermath.rereadTokens;
  }

  /** The latest summary could have held it; a pruning since then is to blame only for what it took itself. */
  private blamed({ step }: Place): number {
    return Math.max(this.takenAt[step] ?? 0, this.summary?.step ?? 0);
  }

  private aftermathOf(step: number): Aftermath {
    const aftermath = this.aftermaths.get(step) ?? { harms: new Map(), rereadTokens: 0 };
    this.aftermaths.set(step, aftermath);
    return aftermath;
  }

  private record({ at, source, known, tokens, subject, ...told }: Sighting): void {
    const cut = this.blamed(source);
    const { harms } = this.aftermathOf(cut);
    const key = `${told.kind} ${subject}`;
    const costTokens = Math.round(tokens * this.view.session.scale);
    const same = harms.get(key);
    // A re-read is told again each time that it grows; other harms add up.
    if (same && told.kind !== 'reread') {
      same.costTokens = (same.costTokens ?? 0) + costTokens;
      return;
    }
    const summaries = this.summary?.step === cut ? [this.summary.text] : [];
    harms.set(key, {
      ...told,
      step: at.step,
      line: at.line,
      sourceStep: source.step,
      sourceLine: source.line,
      fate: fateIn(summaries, known),
      costTokens,
      by: 'rules',
    });
  }
}
