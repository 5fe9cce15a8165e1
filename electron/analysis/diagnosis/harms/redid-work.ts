import { describeCall } from '../../actions/actions';
import { addedText } from '../../actions/changes';
import type { Call, Place } from '../../actions/moments';
import { runsOf, shapeOf } from '../../actions/obstacles';
import { baseName, FileNames } from '../../actions/paths';
import type { Run } from '../../actions/shell';
import { likeness } from '../../text/terms';
import { type Detector, detached, excerpt, inCall, isAnswered, quoted, Recollection } from './sighting';

const EDITS_PER_FILE = 16;
const LEAST_EDIT_LINES = 3;
const SAME_EDIT = 0.85;
/** After one of these, work may have to be done again for a reason of its own. */
const USER_REVERTS =
  /\b(?:revert\w*|undid|undone|reset|rolled back|re-?apply|re-?do|again|restore\w*|other branch|new branch)\b/i;

/** The same change to the same file, on both sides of a cut. */
export const repeatedEdit: Detector = (scene) => {
  const files = new FileNames();
  const edits = new Recollection<Place>(EDITS_PER_FILE);
  let excusedUntilCut = -1;
  return (moment) => {
    if (moment.type === 'user' && USER_REVERTS.test(moment.text.slice(0, 2000))) excusedUntilCut = scene.cuts;
    if (!isAnswered(moment) || moment.failed) return;
    const { action } = moment;
    const [path] = action.edits;
    if (action.kind !== 'edit' || !path) return;
    const name = files.nameOf(path);
    // Two edits of unlike size are not the same, and need not be read to see that.
    const candidates = edits
      .of(name)
      .filter(
        (place) => scene.isGone(place) && Math.abs(place.tokens - action.place.tokens) < 0.3 * place.tokens,
      )
      .slice(-3);
    edits.add(name, action.place);
    if (candidates.length === 0 || excusedUntilCut === scene.cuts) return;
    const added = addedText(action.input);
    if (added.size < LEAST_EDIT_LINES) return;
    const same = candidates.findLast((place) => likeness(addedText(scene.textAt(place)), added) >= SAME_EDIT);
    if (!same) return;
    const lines = excerpt([...added].join(' '));
    return {
      kind: 'redid-work',
      confidence: 'likely',
      ...inCall(moment),
      source: same,
      subject: 'edits',
      known: { kind: 'file-edited', text: path },
      message: `The agent made the same change to ${baseName(path)} that it had made before the cut.`,
      knew: `Edited ${path}\n${lines}`,
      did: `Edited ${path}\n${lines}`,
    };
  };
};

interface Deed {
  /** The command's shape, or `TRIAL`. */
  key: string;
  place: Place;
  call: string;
  words: Set<string>;
  ids: string;
  /** The short numbers among its operands, such as that of a ticket. */
  numbers: string;
}

/** Whole words of a command or of a tool's name which mean that something is sent or made elsewhere. */
const EFFECT =
  /(?:^|[\s_-])(?:create|post|send|comment|reply|publish|submit|insert|invite|charge|refund|notify)(?:$|[\s_-])/i;
const CURL_WRITE = /^(?:-X ?)?POST$|^--(?:data\S*|json|form|post-data\S*)$|^-[dF]$/;
/** The `api` subcommand of a forge's client posts as soon as it is given a field. */
const API_WRITE = /^(?:-X ?)?POST$|^--(?:field|raw-field|input)$|^-[fF]$/;
/** Long numbers, and opaque ids with a prefix. */
const ID = /\b\d{6,}\b|\b[A-Za-z]{2,6}_[A-Za-z\d_-]{12,}\b/g;
/** A trial sets its own stage: it takes many commands, or a script written on the spot. */
const LEAST_TRIAL_COMMANDS = 4;
const TRIAL = 'trial';
const SCRATCH = /\/tmp\b|\bmktemp\b|\$TMPDIR|%TEMP%/;
const USER_ASKS_AGAIN = /\b(?:again|re-?run|re-?send|re-?try|re-?post|once more|another)\b/i;

/** A command with effects, or a throwaway experiment, that was finished before a cut and is run again unasked. */
export const repeatedDeed: Detector = (scene) => {
  const deeds = new Recollection<Deed>(40);
  let isAsked = false;
  return (moment) => {
    if (moment.type === 'user') isAsked = USER_ASKS_AGAIN.test(moment.text.slice(0, 2000));
    if (!isAnswered(moment) || moment.failed) return;
    const { action } = moment;
    const repeats = deedsIn(action).flatMap((deed) => {
      const same = deeds.of(deed.key).filter((one) => isSameDeed(one, deed));
      const known = same.at(-1);
      deeds.add(deed.key, deed);
      // What was run over and over before the cut is routine.
      return known && same.length <= 2 && scene.isGone(known.place) ? { deed, known } : [];
    });
    if (!repeats[0] || isAsked) return;
    const {
      deed: { key, words, call },
      known,
    } = repeats[0];
    const isTrial = key === TRIAL;
    return {
      kind: 'redid-work',
      confidence: isTrial || known.ids !== '' || likeness(known.words, words) >= 0.9 ? 'sure' : 'likely',
      ...inCall(moment),
      source: known.place,
      subject: key,
      known: { kind: 'command', text: known.call },
      message: isTrial
        ? 'The agent ran an experiment again that it had finished before the cut.'
        : `The agent ran ${quoted(key)} again, although it had done the same before the cut.`,
      knew: known.call,
      did: call,
    };
  };
};

function isSameDeed(one: Deed, other: Deed): boolean {
  const alike = likeness(one.words, other.words);
  if (one.key === TRIAL) return alike >= 0.8;
  // A second answer to the same thing is a repeat, even in other words.
  return one.ids === other.ids && one.numbers === other.numbers && alike >= (one.ids === '' ? 0.85 : 0.3);
}

function deedsIn(action: Call): Deed[] {
  const deed = (key: string, text: string, operands: string[]): Deed => ({
    key,
    place: action.place,
    call: excerpt(describeCall(action)),
    words: new Set(detached(text.slice(0, 4000).toLowerCase()).match(/[\p{L}\p{N}]+/gu)),
    ids: operands.join(' ').match(ID)?.join(' ') ?? '',
    numbers:
      operands
        .filter((word) => !word.includes(' '))
        .join(' ')
        .match(/\d+/g)
        ?.join(' ') ?? '',
  });
  const effects = runsOf(action)
    .filter(hasEffect)
    .map((run) => {
      const operands = run.words.filter((word) => !word.includes(' ') || /\bmutation\b/.test(word));
      return deed(shapeOf(run), action.command === null ? action.input : run.words.join(' '), operands);
    });
  const isTrial =
    effects.length === 0 && action.runs.length >= LEAST_TRIAL_COMMANDS && SCRATCH.test(action.input);
  return isTrial ? [deed(TRIAL, action.command ?? '', [])] : effects;
}

function hasEffect({ words }: Run): boolean {
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  if (has(/^(?:--help|--dry-run|GET)$/)) return false;
  if (words[1] === 'api') return words[2] === 'graphql' ? has(/\bmutation\b/) : has(API_WRITE);
  if (/^(?:curl|wget|http)$/.test(words[0] ?? '')) return has(CURL_WRITE) && !has(/localhost|127\.0\.0\.1/);
  const start = words.slice(0, 3).filter((word) => /^\w[\w-]*$/.test(word));
  return EFFECT.test(start.join(' ').replace(/(?<=[a-z])(?=[A-Z])/g, ' '));
}
