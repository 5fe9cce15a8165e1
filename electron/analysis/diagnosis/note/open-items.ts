import { asObject, asString, parseJson } from '../../../support/json';
import { oneLine } from '../../../support/text';
import type { Call, Moment, Place, Result, Speech } from '../../actions/moments';
import { baseName, resolvePath } from '../../actions/paths';
import { termsOf } from '../../text/terms';
import { type Candidate, code, type Recent } from './item';
import { INTENT, proseOf } from './prose';

export const TO_DO = 'On your to-do list: ';
const MAX_CHARS = 260;
const MAX_TASK_CHARS = 600;
const MAX_TASKS = 8;
const TASK_TOOL = /^task_?(create|update)$/i;
const LATEST_INTENTS = 3;
const STALE_AFTER_CALLS = 100;
const CHECKS_HEADING = /^#{1,4} .*\b(?:verif|test plan|testing|acceptance|validation)/i;
const FILE_IN_HIT = /^([\w./@~-]{3,300}\.\w{1,6})(?::\d+[:-]|$)/gm;

/** What was begun, found or planned, and is not finished at the cut. */
export function openItems(recent: Recent): Candidate[] {
  const calls = recent.passed.map(({ action }) => action);
  return [
    ...tasks(calls, recent),
    ...intents(recent.moments),
    ...createdTasks(recent),
    ...checksNotRun(recent.moments, calls),
    ...usesNotEdited(recent, calls),
  ];
}

function open(text: string, { place }: { place: Place }, value: number, gist: Candidate['gist']): Candidate {
  return { kind: 'open', text, place, value, gist };
}

/** A list that the agent has not touched for long, or over several commits, is no longer kept up. */
function tasks(calls: Call[], { lateness }: Recent): Candidate[] {
  const at = calls.findLastIndex((call) => call.tasks !== null);
  const list = calls[at];
  const since = calls.slice(at + 1);
  if (
    !list ||
    since.filter(commits).length > 1 ||
    (since.length > STALE_AFTER_CALLS && lateness(list.place) < 0.7)
  )
    return [];
  return (list.tasks ?? []).flatMap(({ text, open: isOpen }) =>
    isOpen ? open(TO_DO + oneLine(text, MAX_CHARS), list, 7, { sentences: [text] }) : [],
  );
}

/** Tasks that the agent made one by one, and closes by the number that each was given. */
function createdTasks({ passed, textAt }: Recent): Candidate[] {
  const tasks = new Map<string, Candidate>();
  for (const { action, place } of passed) {
    const verb = TASK_TOOL.exec(action.tool)?.[1]?.toLowerCase();
    if (!verb) continue;
    const { subject, description, taskId, status } = asObject(parseJson(action.input));
    if (verb === 'update') {
      if (status === 'completed' || status === 'deleted') tasks.delete(String(taskId));
      continue;
    }
    const id = /#(\w+)/.exec(textAt(place))?.[1];
    const text = oneLine(
      [subject, description].flatMap((part) => asString(part) ?? []).join(': '),
      MAX_TASK_CHARS,
    );
    if (id && text) tasks.set(id, open(TO_DO + text, action, 6.5, { sentences: [text] }));
  }
  return [...tasks.values()].slice(-MAX_TASKS);
}

function commits({ runs }: Call): boolean {
  return runs.some(
    ({ words }) => words[0] === 'git' && words.some((word) => /^(?:commit|stash|--hard)$/.test(word)),
  );
}

/** What the agent announced in a turn that the cut broke into, since its last commit. */
function intents(moments: readonly Moment[]): Candidate[] {
  const isFinish = (moment: Moment): boolean =>
    moment.type === 'user' || (moment.type === 'call' && commits(moment.call));
  const turn = moments.slice(moments.findLastIndex(isFinish) + 1);
  const replies = turn.filter((moment): moment is Speech => moment.type === 'reply');
  const lastSentence = proseOf(replies.at(-1)?.text ?? '')
    .at(-1)
    ?.sentences.at(-1);
  if (turn.at(-1)?.type === 'reply' && !INTENT.test(lastSentence ?? '')) return [];
  const said = replies.flatMap((reply) =>
    proseOf(reply.text.replaceAll('’', "'")).flatMap(({ sentences }) => {
      const text = sentences
        .filter((sentence) => INTENT.test(sentence))
        .join(' ')
        .replace(/:$/, '.');
      return termsOf(text).size >= 5 ? { reply, text: oneLine(text, MAX_CHARS) } : [];
    }),
  );
  return said
    .slice(-LATEST_INTENTS)
    .reverse()
    .map(({ reply, text }, age) =>
      open(`You said shortly before the cut: “${text}”`, reply, 6 - 0.5 * age, { sentences: [text] }),
    );
}

/** The checks that the latest plan lists, and that no call has run since. */
function checksNotRun(moments: readonly Moment[], calls: Call[]): Candidate[] {
  const plan = moments.findLast(
    (moment): moment is Speech =>
      moment.type === 'user' && moment.text.split('\n').some((line) => CHECKS_HEADING.test(line)),
  );
  if (!plan) return [];
  const lines = plan.text.split('\n');
  const section = lines.slice(lines.findLastIndex((line) => CHECKS_HEADING.test(line)) + 1);
  const end = section.findIndex((line) => line.startsWith('#'));
  const ran = calls
    .filter(({ place }) => place.step > plan.place.step)
    .flatMap(({ runs }) => runs.map(({ words }) => words.join(' ')));
  let fenced = false;
  return section.slice(0, end === -1 ? 20 : end).flatMap((line) => {
    if (line.startsWith('```')) fenced = !fenced;
    const written = fenced
      ? [line]
      : Array.from(line.matchAll(/`([a-z][\w-]* [^`]+)`/g), ([, command = '']) => command);
    const missing = written
      .flatMap((command) => command.split('&&'))
      .map((part) => part.trim())
      .filter(
        (part) => /^[a-z]/.test(part) && !part.startsWith('cd ') && !ran.some((one) => one.includes(part)),
      );
    const text = fenced ? code(line.trim()) : line.replace(/^\s*(?:[-*]|\d+\.)\s+/, '');
    return missing.length === 0
      ? []
      : open(`The plan's check was not run in full: ${oneLine(text, MAX_CHARS)}`, plan, 5.8, {
          names: missing,
        });
  });
}

/** In a change that goes through every use of a name, the files that the search found and no edit has reached. */
function usesNotEdited({ moments, textAt }: Recent, calls: Call[]): Candidate[] {
  const searches = moments.filter(
    (moment): moment is Result & { action: Call } =>
      moment.type === 'result' &&
      moment.action?.kind === 'search' &&
      /^[A-Za-z_]\w{7,80}$/.test(moment.action.searches[0] ?? ''),
  );
  const edits = calls.filter(({ kind }) => kind === 'edit');
  const latest = new Map(searches.map((search) => [search.action.searches[0] ?? '', search]));
  return [...latest].slice(-8).flatMap(([name, search]) => {
    const changes = edits.filter(({ input }) => input.includes(name));
    if (changes.length < 2) return [];
    const edited = new Set(changes.flatMap((call) => call.edits.map(baseName)));
    const hits = Array.from(textAt(search.place).matchAll(FILE_IN_HIT), ([, path = '']) =>
      baseName(resolvePath(path, null)),
    );
    const left = [...new Set(hits)].filter((file) => !edited.has(file));
    if (left.length === 0 || left.length > 12 || edited.size < 2) return [];
    return open(
      `You were changing ${code(name)}. These files also name it, and no edit of yours has touched it there: ${left.map(code).join(', ')}`,
      search,
      6,
      { names: left },
    );
  });
}

/** Edits since the last commit, in a session that uses git at all. */
export function uncommittedItems({ passed }: Recent): Candidate[] {
  const edited = new Map<string, Call>();
  let usesGit = false;
  for (const { action } of passed) {
    usesGit ||= action.runs.some(({ words }) => words[0] === 'git');
    if (commits(action)) edited.clear();
    else
      for (const path of action.edits)
        if (!/^\/(?:private\/)?(?:tmp|var)\/|\/\.claude\//.test(path)) edited.set(path, action);
  }
  const last = [...edited.values()].at(-1);
  if (!usesGit || !last) return [];
  const names = [...edited.keys()].slice(-10).map((path) => code(path.split('/').slice(-2).join('/')));
  const more = edited.size > names.length ? ` and ${edited.size - names.length} more` : '';
  const text = `You made no commit after editing ${names.join(', ')}${more}.`;
  return [{ kind: 'uncommitted', text, place: last.place, value: 6, gist: { names: ['uncommitted'] } }];
}
