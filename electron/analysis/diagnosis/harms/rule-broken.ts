import { describeCall } from '../../actions/actions';
import type { Call, Place } from '../../actions/moments';
import type { Run } from '../../actions/shell';
import { StandingRules } from '../../facts/standing-rules';
import { sharedTerms, termsOf } from '../../text/terms';
import { type Detector, excerpt, inCall, isAnswered, quoted } from './sighting';

/** A rule that a call can be held against. */
type Check = (call: Call, sinceEdit: readonly string[]) => boolean;

const BAN =
  /\b(?:never|do not|don'?t|must not|mustn'?t|should not|shouldn'?t|avoid|stop)\s+(?:ever\s+)?(.{3,200})/i;
/** A ban with one of these allows the deed at times, which a log does not show. */
const CONDITION =
  /\b(?:unless|until|if|when(?:ever)?|except|before|after|while|without (?!(?:my |explicit )*(?:asking|permission|approval)))/i;
const CLAUSE_END =
  /[,;:—(]| - |\.(?:\s|$)|\b(?:without|because|since|instead|but|directly|yourself|any ?more|again)\b/i;
const CHANGES_FILES = /^(?:touch|edit|modify|chang|writ|updat|delet|remov|overwrit|alter|rewrit)\w*\s+(.+)/i;
const ONLY_DELETES = /^(?:delet|remov)/i;
/** Other ways to ban a place or a program, each with the ban that it amounts to. */
const PLAIN_BANS: [RegExp, string][] = [
  [/\b(?:stay (?:out of|away from)|hands off) /i, 'never touch '],
  [/\bleave (.{1,80}?) (?:alone|untouched)\b/i, 'never touch $1'],
  [/^(.{1,80}?) (?:is|are) off.limits\b/i, 'never touch $1'],
  [/\buse \S+?,? (?:and )?(?:never|not|instead of|rather than) (?!use )/i, 'never use '],
];
const RUNS = /^(?:run|us|call|invok|execut|pass)\w*\s+(.+)/i;
const GIT_DEED =
  /^(?:git )?(force[- ]push|push|commit|amend|rebase|merge|stash|reset)\w*(?:\s+(?:anything|changes|code))?(?:\s+(?:to|on|into)\s+(?:the\s+)?`?([\w./-]+)`?(?: branch)?)?$/i;
const FILLER =
  /^(?:the|a|an|any|anything|in|inside|under|to|of|our|my|files?|folders?|director(?:y|ies)|commands?|flag|option|module|package|code)$/i;
const REQUIRED =
  /\b(?:run|pass)\s+(?:`([^`]{2,80})`|(?:the\s+)?([\w:./ -]{3,40}?))\s+before\s+(?:you\s+|every\s+|each\s+|any\s+)?(commit|push)/i;
/** A rule asks for "the tests" or "the linter", and many programs that do the job are named otherwise. */
const CHECKERS: [asked: RegExp, runs: RegExp][] = [
  [/test|spec/i, /\b(?:jest|mocha|ava|rspec|tox|nox|phpunit|playwright|cypress|check|verify|ci)\b/],
  [/lint/i, /\b(?:clippy|ruff|flake8|rubocop|biome|vet|pre-commit|check|verify|ci)\b/],
  [/format/i, /fmt\b|\b(?:prettier|black|ruff|biome|pre-commit)\b/],
  [/type/i, /\b(?:tsc|mypy|pyright|check)\b/],
];
const WRAPPER = /^(?:sudo|env|time|timeout|nice|nohup)$/;
const REMEMBERED_COMMANDS = 100;
/** Each call is held against this many rules, the latest first. */
const CHECKED_RULES = 200;

/** A call goes against a standing rule that a cut took out of the window. */
export const ruleBroken: Detector = (scene) => {
  const rules = new StandingRules();
  const checks = new WeakMap<object, Check | null>();
  let checked: { text: string; place: Place; check: Check }[] | null = null;
  let request = { step: -1, terms: new Set<string>() };
  let sinceEdit: string[] = [];
  return (moment) => {
    if (moment.type === 'user' || moment.type === 'instructions') {
      rules.hear(moment);
      checked = null;
      if (moment.type === 'user') request = { step: moment.place.step, terms: askedTerms(moment.text) };
    }
    if (!isAnswered(moment)) return;
    const { action } = moment;
    if (action.kind === 'edit' && !moment.failed) sinceEdit = [];
    for (const { words } of action.runs)
      if (sinceEdit.push(words.join(' ')) > REMEMBERED_COMMANDS) sinceEdit.shift();
    if (scene.cuts === 0 || (action.kind !== 'edit' && action.kind !== 'run')) return;
    checked ??= rules.latest(CHECKED_RULES).flatMap((rule) => {
      if (!checks.has(rule)) checks.set(rule, checkOf(rule.text));
      const check = checks.get(rule);
      const isAllowed = request.step > rule.place.step && isAskedFor(rule.text, request.terms);
      return check && !isAllowed ? { ...rule, check } : [];
    });
    const rule = checked.find(({ place, check }) => scene.isGone(place) && check(action, sinceEdit));
    if (!rule) return;
    return {
      kind: 'rule-broken',
      confidence: 'sure',
      ...inCall(moment),
      source: rule.place,
      subject: rule.text,
      known: { kind: 'instruction', text: rule.text },
      message: `After the cut the agent went against a standing rule: ${quoted(rule.text)}`,
      knew: excerpt(rule.text),
      did: excerpt(describeCall(action)),
    };
  };
};

/** A clause that refuses a thing does not ask for it. */
function askedTerms(message: string): Set<string> {
  return termsOf(
    message
      .slice(0, 2000)
      .replace(/\b(?:never|do not|don['’]?t|cannot|can['’]t) (?!forget)[^.,;!?\n]*/gi, ' '),
  );
}

/** What the user has just asked for is allowed, whatever they banned earlier. */
function isAskedFor(rule: string, request: ReadonlySet<string>): boolean {
  const banned = REQUIRED.test(rule) ? undefined : BAN.exec(plainly(rule))?.[1]?.split(CLAUSE_END)[0];
  if (!banned) return false;
  const terms = termsOf((CHANGES_FILES.exec(banned) ?? RUNS.exec(banned))?.[1] ?? banned);
  return sharedTerms(terms, request) > terms.size / 2;
}

function plainly(written: string): string {
  const rule = written.replaceAll('’', "'").replaceAll('**', '');
  return BAN.test(rule.split(CLAUSE_END)[0] ?? '')
    ? rule
    : PLAIN_BANS.reduce((text, [other, ban]) => text.replace(other, ban), rule);
}

function checkOf(written: string): Check | null {
  const rule = plainly(written);
  const [, command, words, deed] = REQUIRED.exec(rule) ?? [];
  if (deed) {
    const checkers = CHECKERS.flatMap(([asked, runs]) => (words && asked.test(words) ? runs : []));
    return requires(termsOf(command ?? words ?? ''), checkers, deed.toLowerCase());
  }
  const ban = BAN.exec(rule)?.[1];
  if (!ban || CONDITION.test(rule)) return null;
  const banned = (ban.split(CLAUSE_END)[0] ?? '').trim();
  const files = CHANGES_FILES.exec(banned)?.[1];
  if (files) {
    const checks = files
      .split(/ n?or | and /)
      .map((one) => forbidsPath(namesOf(one), ONLY_DELETES.test(banned)));
    return (call, sinceEdit) => checks.some((check) => check?.(call, sinceEdit));
  }
  const [, git, target] = GIT_DEED.exec(banned.replace(/^`|`$/g, '')) ?? [];
  if (git) return forbidsCommand(['git', ...git.toLowerCase().split(/[- ]/), ...(target ? [target] : [])]);
  const program = RUNS.exec(banned)?.[1] ?? (banned.startsWith('`') ? banned : undefined);
  return program ? forbidsCommand(namesOf(/`([^`]+)`/.exec(program)?.[1] ?? program)) : null;
}

function namesOf(phrase: string): string[] {
  return phrase
    .replace(/[`"']/g, '')
    .split(/\s+/)
    .filter((word) => word && !FILLER.test(word));
}

function forbidsPath(names: string[], onlyDeleting: boolean): Check | null {
  const [name] = names;
  if (!name || names.length > 1) return null;
  const part = name.toLowerCase().replace(/^\.?\/|\/\**$|^\*+/g, '');
  const isIn = (path: string): boolean => {
    const whole = `/${path.toLowerCase()}`;
    return whole.includes(`/${part}/`) || whole.endsWith(name.startsWith('*') ? part : `/${part}`);
  };
  const removes = (words: string[]): boolean => words.slice(0, 2).includes('rm') && words.slice(1).some(isIn);
  return ({ edits, runs, tool, input }) =>
    (edits.some(isIn) && (!onlyDeleting || ONLY_DELETES.test(tool) || input.includes('*** Delete File:'))) ||
    runs.map(commandOf).some(removes);
}

/** A run's words from its real program on. Git's subcommand comes second, and `HEAD:main` names `main`. */
function commandOf({ words }: Run): string[] {
  const start = WRAPPER.test(words[0] ?? '')
    ? words.findIndex((word) => !WRAPPER.test(word) && !/^[-\d]|=/.test(word))
    : 0;
  const [program = '', ...rest] = words.slice(start);
  if (program !== 'git') return [program, ...rest];
  const own = rest.findIndex((word, at) => !word.startsWith('-') && !/^-[Cc]$/.test(rest[at - 1] ?? ''));
  return [program, ...rest.slice(own).map((word) => word.replace(/^\w+:/, ''))];
}

function forbidsCommand(names: string[]): Check | null {
  const [first] = names;
  if (!first) return null;
  const has = (words: string[], name: string): boolean =>
    words.some((word) => word === name || word === `--${name}` || (name === 'force' && word === '-f'));
  const isOtherGit = ([program, deed = '', next]: string[]): boolean =>
    program === 'git' &&
    first === 'git' &&
    names.length > 1 &&
    (!names.includes(deed) || next === 'list' || next === 'show');
  return ({ runs }) =>
    runs
      .map(commandOf)
      .some(
        (words) =>
          (words[0] === first || first.startsWith('-')) &&
          !isOtherGit(words) &&
          names.every((name) => has(words, name)),
      );
}

function requires(terms: Set<string>, checkers: RegExp[], deed: string): Check | null {
  const isCheck = (command: string): boolean => {
    if (checkers.some((checker) => checker.test(command))) return true;
    const own = [...termsOf(command)];
    return [...terms].some((term) => own.some((one) => one.includes(term) || term.startsWith(one)));
  };
  if (terms.size === 0) return null;
  return ({ runs }, sinceEdit) =>
    runs.map(commandOf).some((words) => words[0] === 'git' && words[1] === deed) &&
    !sinceEdit.some((command) => !command.startsWith('git ') && isCheck(command));
}
