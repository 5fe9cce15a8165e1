import type { NoteItemKind } from '../../../../shared/model/restore-note';
import type { Moment, Place } from '../../actions/moments';
import type { Answered } from '../harms/sighting';

/** A line that a restore note could have. */
export interface Candidate {
  kind: NoteItemKind;
  text: string;
  place: Place;
  /** From 0 to 10: how much a colleague would want to be told. */
  value: number;
  /** A summary that holds all of these makes the line needless. Sentences may be reworded; names may not. */
  gist: { sentences?: string[]; names?: string[] };
}

/** The last stretch of a session before a cut. */
export interface Recent {
  moments: readonly Moment[];
  /** The results among them that are no failures. */
  passed: readonly Answered[];
  /** From 0 for the oldest moment to 1 for the cut. */
  lateness(place: Place): number;
  textAt(place: Place): string;
}

/** Text from a log, as Markdown code, so that it reads as data. */
export function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, space] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return fence + space + text + space + fence;
}
