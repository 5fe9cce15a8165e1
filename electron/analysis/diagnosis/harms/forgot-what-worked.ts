import { describeCall } from '../../actions/actions';
import type { Place } from '../../actions/moments';
import { type Obstacle, obstacleIn, runsOf, shapeOf } from '../../actions/obstacles';
import { baseName } from '../../actions/paths';
import type { Run } from '../../actions/shell';
import { likeness } from '../../text/terms';
import { type Detector, detached, excerpt, inCall, isAnswered, quoted, Recollection } from './sighting';

interface Success extends Run {
  place: Place;
}

interface Difference {
  success: Success;
  /** Completes "it had worked …". */
  how: string;
  /** What the summary would have to name. */
  detail: string;
  isSure: boolean;
}

const SUCCESSES_PER_SHAPE = 12;
const LEAST_LIKENESS = 0.4;
const MAX_WORD_CHARS = 200;
const MAX_WORDS = 24;
const WRONG_PLACE =
  /not found|no such|cannot find|could not find|does not exist|not a git|missing script|no rule|outside|no module/i;

/** A call meets an obstacle, and differs in one telling way from a like call that passed before a cut. */
export const forgotWhatWorked: Detector = (scene) => {
  const successes = new Recollection<Success>(SUCCESSES_PER_SHAPE);
  /** By each program that another one started, as in `uv run pytest`. */
  const wrapped = new Recollection<Success>(1);
  return (moment) => {
    if (!isAnswered(moment)) return;
    const { action } = moment;
    const obstacle = obstacleIn(moment);
    const runs = runsOf(action);
    if (!obstacle) {
      // A command that ran its tests was rightly called, whether or not they passed.
      if (moment.failed && action.kind !== 'run') return;
      for (const { words, folder, settings } of runs) {
        const success = { place: action.place, words: keptWords(words), folder, settings };
        successes.add(shapeOf(success), success);
        for (const name of programsIn(success)) wrapped.add(name, success);
      }
      return;
    }
    for (const run of runs.map((one) => ({ ...one, words: keptWords(one.words) }))) {
      const program = baseName(run.words[0] ?? '');
      const alike = successes
        .of(shapeOf(run))
        .filter((one) => likeness(piecesOf(one), piecesOf(run)) >= LEAST_LIKENESS);
      const others = obstacle.missingProgram === program ? wrapped.of(program) : [];
      const difference = differenceOf(run, obstacle, alike) ?? otherStart(run, others[0]);
      if (!difference || !scene.isGone(difference.success.place)) continue;
      const { success, how, detail, isSure } = difference;
      return {
        kind: 'forgot-what-worked',
        confidence: isSure ? 'sure' : 'likely',
        ...inCall(moment),
        source: success.place,
        subject: `${shapeOf(run)} ${how}`,
        known: { kind: 'identifier', text: detail },
        message: `${quoted(shapeOf(run))} failed with ${quoted(obstacle.line)}. Before the cut it had worked ${how}.`,
        knew: excerpt(
          [success.folder && `cd ${success.folder} &&`, ...success.settings, ...success.words]
            .filter(Boolean)
            .join(' '),
        ),
        did: `${excerpt(describeCall(action))}\n${obstacle.line}`,
      };
    }
  };
};

/** Names the latest success that shows the difference, so that one which is still in the window excuses the cut. */
function differenceOf(run: Run, obstacle: Obstacle, alike: readonly Success[]): Difference | undefined {
  const latest = alike.at(-1);
  if (!latest) return undefined;
  const isNew = (word: string): boolean =>
    !alike.some(({ words }) => words.some((one) => plain(one) === plain(word)));
  const added = run.words.slice(1).filter(isNew);
  const blamed = added.filter((word) => isNamedIn(obstacle.text, word));
  const own = new Set(run.words.map(plain));
  for (const success of alike.toReversed()) {
    for (const word of added) {
      const right = success.words
        .slice(1)
        .find((one) => !own.has(plain(one)) && standsFor(word, one, blamed.includes(word), obstacle));
      if (right) return { success, how: `with ${quoted(right)}`, detail: right, isSure: true };
    }
  }
  // An agent's shell may stay in a folder, which then shows only in how much shorter its paths were.
  for (const word of WRONG_PLACE.test(obstacle.text) ? added : []) {
    const inner = latest.words.find((one) => one.includes('/') && word.endsWith(`/${one}`));
    const folder = inner && word.slice(0, -inner.length - 1);
    if (folder) return { success: latest, how: `in ${quoted(folder)}`, detail: folder, isSure: true };
  }
  // What the error rejects was never tried before, so nothing was forgotten.
  if (blamed.some((word) => !word.includes('/'))) return undefined;
  if (
    WRONG_PLACE.test(obstacle.text) &&
    latest.folder &&
    !alike.some(({ folder }) => isSameFolder(folder, run.folder))
  )
    return { success: latest, how: `in ${quoted(latest.folder)}`, detail: latest.folder, isSure: true };
  if (blamed.length > 0 && /no such file|does not exist/i.test(obstacle.text)) return undefined;
  return lackingOption(run, alike);
}

/** An option or a variable that every success on the same target had. */
function lackingOption(run: Run, alike: readonly Success[]): Difference | undefined {
  const targets = new Set(run.words.filter((word) => word.includes('/')).map(targetOf));
  const onTarget = alike.filter(({ words }) =>
    words.some((word) => word.includes('/') && targets.has(targetOf(word))),
  );
  const peers = onTarget.length > 0 ? onTarget : alike;
  const success = peers.at(-1) as Success;
  const own = optionsOf(run);
  const lacking = [...optionsOf(success)].find(
    ([name]) => !own.has(name) && peers.every((peer) => optionsOf(peer).has(name)),
  );
  if (!lacking) return undefined;
  const isSure = peers.length > 1 || likeness(piecesOf(success), piecesOf(run)) >= 0.7;
  return { success, how: `with ${quoted(lacking[1])}`, detail: lacking[1], isSure };
}

function otherStart(run: Run, success: Success | undefined): Difference | undefined {
  if (!success || success.words[0] === run.words[0]) return undefined;
  const at = success.words.findIndex((word) => baseName(word).startsWith(baseName(run.words[0] ?? '')));
  const start = success.words.slice(0, at + 1).join(' ');
  return { success, how: `as ${quoted(start)}`, detail: start, isSure: true };
}

/** Whether `word` looks like a wrong memory of `right`: the same end of another path, or a like name. */
function standsFor(word: string, right: string, isBlamed: boolean, obstacle: Obstacle): boolean {
  if (word.includes('/') !== right.includes('/') || /[{}"]/.test(word + right)) return false;
  if (word.includes('/')) {
    const hasOtherPort = hostOf(word) !== hostOf(right) && /refused|connect/i.test(obstacle.text);
    return (
      targetOf(word) === targetOf(right) && (isBlamed || hasOtherPort || /\b40[45]\b/.test(obstacle.text))
    );
  }
  if (!isBlamed || word.startsWith('-') !== right.startsWith('-')) return false;
  const [some, others] = [partsOf(word), partsOf(right)];
  return [...some].some((part) =>
    [...others].some((other) => other.startsWith(part) || part.startsWith(other)),
  );
}

function isNamedIn(error: string, word: string): boolean {
  const name = word.replace(/^\w+:\/\/[^/]*|^\.\/|^-+|=.*|\/\.\.\.$/g, '');
  return name.split(',').some((part) => part.length > 1 && error.includes(part));
}

/** Single letters mostly shape the output, and seldom decide whether a command runs. */
function optionsOf({ words, settings }: Run): Map<string, string> {
  const options = [...settings, ...words.filter((word) => /^--?[a-z][\w-]{2}|^[A-Z_]{3,}=/.test(word))];
  return new Map(options.map((option) => [option.replace(/=.*/s, ''), option]));
}

function programsIn({ words }: Run): string[] {
  const [first = '', ...rest] = words;
  const names = [baseName(first), baseName(first).replace(/[\d.]+$/, '')];
  const isRunner = /^(?:npx|bunx|uvx)$/.test(first) || /^(?:run|exec|x|dlx|-m)$/.test(rest[0] ?? '');
  const started = isRunner ? rest.find((word) => !/^(?:run|exec|x|dlx)$|^-/.test(word)) : undefined;
  return [...new Set(started ? [...names, started] : names)];
}

function keptWords(words: string[]): string[] {
  return words
    .filter((word) => word.length <= MAX_WORD_CHARS && !word.includes(' '))
    .slice(0, MAX_WORDS)
    .map(detached);
}

/** Ids change from call to call; a port does not. */
function plain(word: string): string {
  return word.replace(/(?<![:\d])\d+/g, '#').replace(/^\.\/|\/$/g, '');
}

function targetOf(path: string): string {
  return baseName(plain(path).replace(/\?.*|\/\.\.\.$/, ''));
}

function hostOf(url: string): string | undefined {
  return /^(?:\w+:\/\/)?[^/]*/.exec(url)?.[0];
}

function partsOf(word: string): Set<string> {
  const parts = word.replace(/=.*/s, '').split(/[^A-Za-z]+|(?=[A-Z][a-z])/);
  return new Set(parts.filter((part) => part.length > 1).map((part) => part.toLowerCase()));
}

function piecesOf({ words }: Run): Set<string> {
  return new Set(words.flatMap((word) => plain(word).split(/[/=]/)).filter(Boolean));
}

function isSameFolder(one: string | null, other: string | null): boolean {
  return one === null || other === null ? one === other : one.endsWith(other) || other.endsWith(one);
}
