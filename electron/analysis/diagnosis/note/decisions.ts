import { oneLine } from '../../../support/text';
import type { Speech } from '../../actions/moments';
import { sentencesOf } from '../../facts/instructions';
import { termsOf } from '../../text/terms';
import type { Candidate, Recent } from './item';
import { proseOf } from './prose';

/** A request was for its turn, and is done or overtaken by the time of a cut. */
const REQUEST =
  /\b(?:(?:can|could|would|will) (?:you|we)|please|let'?s|lets|first|go ahead|for me|(?:want|need|like) you to)\b|^(?:(?:ok|okay|alright|yes|yeah|yep|no|and|also|then|now|so|but|just)\b[,.!]? )*(?:add|check|commit|continue|create|delete|do|don'?t|explain|find|fix|go|implement|investigate|log|look|make|merge|move|open|proceed|propose|pull|push|read|rebase|remove|rename|reply|review|run|see|show|start|test|try|update|write)\b/i;
const CHOICE =
  /\b(?:should(?:n'?t)?|i (?:think|like|prefer|want|would)|i'?d|we (?:just |only |do |don'?t |also )?(?:want|need|keep|use|show|have to)|option \w|go with|instead|rather|is fine|out of scope|by default)\b/i;
/** The reason for a refusal outlasts the request that comes with it. */
const REASONED_REFUSAL =
  /^(?:no|nope|nah|don'?t|do not)\b.{0,200}?\b(?:because|since|risk|otherwise|too? (?:big|much|many|slow|complex))\b/is;
const FOR_LATER =
  /\b(?:later|future|follow.?up|another (?:pr|time|day)|separate (?:pr|issue|ticket)|eventually|backlog|at some point)\b/i;
/** Means nothing without the sentence before it. */
const DANGLES = /\bthe (?:latter|former)\b/i;
const ANSWER_PAIR = /"([^"]{4,300})"="([^"]{1,400})"/g;
const PICK = /^(?:(?:let'?s )?(?:go with|try|do|use|take) )?(?:option |approach )?#?([1-9a-d])\W{0,2}$/i;
/** A longer message is a plan or a paste, which has a file or a summary of its own. */
const MAX_MESSAGE_CHARS = 1500;
const MAX_CHARS = 300;
const TERMS_TO_STAND_ALONE = 4;

/** What the user settled or put off, each with the question that it answers. */
export function decisionItems({ moments, lateness }: Recent): Candidate[] {
  const items: Candidate[] = [];
  let asked: Speech | null = null;
  for (const moment of moments) {
    if (moment.type === 'reply') asked = moment;
    if (moment.type === 'call' && moment.call.kind !== 'other') asked = null;
    if (moment.type !== 'user') continue;
    const { place } = moment;
    for (const { worth, ...item } of decisionsIn(moment.text.replaceAll('’', "'"), asked?.text ?? ''))
      items.push({ ...item, place, value: worth + lateness(place) });
    asked = null;
  }
  return items;
}

type Decision = Pick<Candidate, 'kind' | 'text' | 'gist'> & { worth: number };

/** A summary that holds `said` makes the line needless. */
function decision(text: string, said: string, worth: number, kind: Decision['kind'] = 'decision'): Decision {
  return { kind, text, gist: { sentences: [said] }, worth };
}

function decisionsIn(message: string, lastReply: string): Decision[] {
  const answers = Array.from(message.matchAll(ANSWER_PAIR), ([, question = '', answer = '']) => {
    const text = `Asked “${oneLine(question, 160)}”, the user answered “${oneLine(answer, 200)}”`;
    return decision(text, answer, termsOf(answer).size > 2 ? 4.5 : 2);
  });
  if (answers.length > 0) return answers;
  const option = optionPicked(message, lastReply);
  if (option) return [decision(`Of the options that you gave, the user chose: ${option}`, option, 5.5)];
  if (message.length > MAX_MESSAGE_CHARS) return [];
  if (message.length <= MAX_CHARS && REASONED_REFUSAL.test(message)) {
    const said = oneLine(message, MAX_CHARS);
    return [decision(`${leadOf(lastReply, true)} “${said}”`, said, 5)];
  }
  const sentences = [...sentencesOf(message)].filter(
    (sentence) => !REQUEST.test(sentence) && !DANGLES.test(sentence) && !sentence.endsWith('?'),
  );
  const isPutOff = sentences.some((sentence) => FOR_LATER.test(sentence));
  // Most of a long message describes the task of its turn.
  const isLong = sentences.join(' ').length > MAX_CHARS;
  const lasting = sentences.filter(
    (sentence) => !isLong || CHOICE.test(sentence) || FOR_LATER.test(sentence),
  );
  const said = oneLine(lasting.join(' '), MAX_CHARS);
  if (!(isPutOff || CHOICE.test(said)) || termsOf(said).size < (lastReply ? 1 : TERMS_TO_STAND_ALONE))
    return [];
  const text = `${leadOf(lastReply, termsOf(said).size < TERMS_TO_STAND_ALONE)} “${said}”`;
  return [isPutOff ? decision(text, said, 5.5, 'open') : decision(text, said, 4.5)];
}

/** A short answer means nothing without what it answers. */
function leadOf(lastReply: string, needsContext: boolean): string {
  const sentences = proseOf(lastReply).flatMap((line) => line.sentences);
  const question = sentences.findLast((sentence) => sentence.endsWith('?'));
  if (question && termsOf(question).size > 2) return `Asked “${oneLine(question, 120)}”, the user said`;
  const opening = needsContext && sentences.find((sentence) => termsOf(sentence).size > 2);
  return opening ? `After you said “${oneLine(opening, 120)}”, the user said` : 'The user said';
}

function optionPicked(message: string, reply: string): string | null {
  const mark = PICK.exec(message.trim())?.[1];
  if (!mark) return null;
  const opensOption = new RegExp(`^[\\s*#-]{0,8}(?:option )?${mark}[.):]`, 'i');
  const line = reply.split('\n').findLast((one) => opensOption.test(one));
  return line ? oneLine(line.replace(opensOption, '').replaceAll('**', ''), 200) : null;
}
