import { LRUCache } from 'lru-cache';
import type { Harm } from '../../../../shared/model/diagnosis';
import type { Fact } from '../../../../shared/model/loss';
import { oneLine } from '../../../support/text';
import type { Call, Moment, Place, Result } from '../../actions/moments';

/** What a detector may ask about the moment that it is shown. */
export interface Scene {
  /** A compaction took the step out of the window, and it is not back. */
  isGone(place: Place): boolean;
  isVisible(place: Place): boolean;
  textAt(place: Place): string;
  /** Rises with each compaction. */
  cuts: number;
  /** Counts tokens that were fetched again, whether or not they amount to a harm. Gives the cut's total. */
  addReread(tokens: number, source: Place): number;
}

/** A harm, before it is laid to a compaction. */
export interface Sighting extends Pick<Harm, 'kind' | 'confidence' | 'message' | 'knew' | 'did'> {
  at: Place;
  source: Place;
  /** What to look for in the summary. */
  known: Pick<Fact, 'kind' | 'text'>;
  tokens: number;
  /** Sightings of one kind and subject after one compaction are one harm. */
  subject: string;
}

/** Is shown every moment of a session in order, and keeps what it needs of the past. */
export type Detector = (scene: Scene) => (moment: Moment) => Sighting | undefined;

export type Answered = Result & { action: Call };

export function isAnswered(moment: Moment): moment is Answered {
  return moment.type === 'result' && moment.action !== undefined && moment.finished;
}

/** A harm that shows in a call, which with its result is what the harm cost. */
export function inCall({ action, place }: Answered): Pick<Sighting, 'at' | 'tokens'> {
  return { at: action.place, tokens: action.place.tokens + place.tokens };
}

const REMEMBERED_KEYS = 10_000;

/** The latest few entries under each key. The least used keys go, so memory stays flat in an endless session. */
export class Recollection<Entry> {
  private readonly lists = new LRUCache<string, Entry[]>({ max: REMEMBERED_KEYS });

  constructor(private readonly perKey: number) {}

  /** Oldest first. */
  of(key: string): readonly Entry[] {
    return this.lists.get(key) ?? [];
  }

  add(key: string, entry: Entry): void {
    const list = this.lists.get(key);
    if (!list) this.lists.set(detached(key), [entry]);
    else if (list.push(entry) > this.perKey) list.shift();
  }
}

/** A slice keeps alive the whole text that it was cut from. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

const EXCERPT_CHARS = 400;
const QUOTE_CHARS = 90;

export function excerpt(text: string): string {
  return detached(oneLine(text, EXCERPT_CHARS));
}

export function quoted(text: string): string {
  return `“${oneLine(text, QUOTE_CHARS)}”`;
}
