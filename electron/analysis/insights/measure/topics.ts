import type { Mishap, MishapKind } from '../../../../shared/model/usage';
import { append } from '../../../support/lists';
import { REMINDER } from '../../text/cues';
import { stanceOn } from '../../text/stance';
import { likeness, termsOf } from '../../text/terms';
import { keyOf } from './key';

const LEAST_LIKENESS = 0.66;
const CANDIDATES_PER_TERM = 40;

interface Wording extends Pick<Mishap, 'kind' | 'topic' | 'text'> {
  terms: Set<string>;
}

/** Gives one number to sentences that say the same in much the same words, across sessions. */
export class Topics {
  private readonly byTerm = new Map<string, Wording[]>();

  constructor(known: Pick<Mishap, 'kind' | 'topic' | 'text'>[]) {
    for (const wording of known) this.add({ ...wording, terms: termsIn(wording.text) });
  }

  of(kind: MishapKind, text: string): number {
    const terms = termsIn(text);
    const candidates = [...terms].flatMap((term) => this.byTerm.get(term)?.slice(-CANDIDATES_PER_TERM) ?? []);
    const same = candidates.find(
      (known) =>
        known.kind === kind &&
        likeness(known.terms, terms) >= LEAST_LIKENESS &&
        stanceOn(known.text, text, '') === 'keeps' &&
        stanceOn(text, known.text, '') === 'keeps',
    );
    if (same) return same.topic;
    const topic = keyOf(`${kind} ${text}`);
    this.add({ kind, topic, text, terms });
    return topic;
  }

  private add(wording: Wording): void {
    for (const term of wording.terms) append(this.byTerm, term, wording);
  }
}

function termsIn(text: string): Set<string> {
  return termsOf(text.replace(REMINDER, ' '));
}
