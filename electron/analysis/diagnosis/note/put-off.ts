import { oneLine } from '../../../support/text';
import { termsOf } from '../../text/terms';
import { type Candidate, code, type Recent } from './item';
import { proseOf } from './prose';

/** Work that the agent chose to leave, which a summary of what was done tends to drop. */
const LEFT_UNDONE =
  /\b(?:(?:is|are|was|be|as|i|we|i'll|we'll) defer(?:red)?|defer(?:red|ring)? (?:to|until|for)|postpon\w+|tech(?:nical)? debt|out of scope|follow.?up (?:pr|issue|task|ticket|work|item)|(?:as|in|for) a follow.?up|for (?:the )?future|for later|(?:separate|later|future) (?:pr|issue|ticket|change|work|phase)|(?:to-?do|ticket|issue) for|known (?:issue|limitation|bug)|won't fix|not (?:yet )?(?:implemented|addressed|fixed)|temp(?:orary)? (?:duplicat|fix|hack|solution)\w*)\b/i;
const PLAN_FILE = /(?:^|\/)plans?\/[^/]+\.md$|(?:^|[/._-])plan(?:[._-][^/]*)?\.md$/i;
const MAX_CHARS = 280;
const LEAST_TERMS = 5;
const LATEST_PLANS = 2;

export function putOffItems({ moments, lateness }: Recent): Candidate[] {
  return moments.flatMap((moment) => {
    if (moment.type !== 'reply' || !LEFT_UNDONE.test(moment.text)) return [];
    return proseOf(moment.text.replaceAll('’', "'")).flatMap(({ sentences }): Candidate[] => {
      const line = sentences.join(' ');
      const said = line.length <= MAX_CHARS ? line : sentences.find((one) => LEFT_UNDONE.test(one));
      if (!said || !LEFT_UNDONE.test(said) || said.endsWith('?')) return [];
      if (termsOf(said).size < LEAST_TERMS) return [];
      const text = oneLine(said, MAX_CHARS);
      const { place } = moment;
      const gist = { sentences: [text] };
      return [{ kind: 'open', text: `You noted: “${text}”`, place, value: 4.5 + lateness(place), gist }];
    });
  });
}

/** A plan's file holds the detail for which no summary has room. */
export function planItems({ passed, lateness }: Recent): Candidate[] {
  const plans = new Map<string, Candidate>();
  for (const { edits, place } of passed.map(({ action }) => action)) {
    for (const path of edits.filter((one) => PLAN_FILE.test(one))) {
      plans.delete(path);
      const [text, value] = [`You wrote a plan to ${code(path)}.`, 4.5 + lateness(place)];
      plans.set(path, { kind: 'environment', text, place, value, gist: { names: [path] } });
    }
  }
  return [...plans.values()].slice(-LATEST_PLANS);
}
