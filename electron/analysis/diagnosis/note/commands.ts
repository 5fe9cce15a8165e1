import { asObject, asString, parseJson } from '../../../support/json';
import { oneLine } from '../../../support/text';
import type { Call } from '../../actions/moments';
import { obstacleIn, runsOf, shapeOf } from '../../actions/obstacles';
import { baseName } from '../../actions/paths';
import type { Run } from '../../actions/shell';
import { type Candidate, code, type Recent } from './item';

interface Way {
  run: Run;
  call: Call;
  count: number;
  /** The obstacle that a like call met first. */
  after: string | null;
}

/** What every agent knows how to do. */
const ROUTINE =
  /^(?:git (?!bisect|worktree|submodule|lfs)|git$|(?:rm|rmdir|mv|cp|mkdir|chmod|kill|pkill|pgrep|lsof|ps|test|\[|date|diff|sort|awk|jq|xargs|stat|du|file|mktemp|basename|dirname|read|exit|command|pwd|seq|cut|tr|wait|false|source|unset)(?: |$))/;
/** A URL, or a key such as a ticket's. */
const ADDRESS = /^\w+:\/\/\S+$|^[A-Z]{2,10}-\d+$/;
const MAX_COMMAND_CHARS = 260;
const WAYS_PER_SHAPE = 4;

/** The ways of running things that the agent found, and the obstacles that it never got past. */
export function commandItems({ moments, lateness }: Recent): Candidate[] {
  const ways = new Map<string, Way>();
  const blocked = new Map<string, { call: Call; line: string; run: Run }>();
  for (const moment of moments) {
    if (moment.type !== 'result' || !moment.action) continue;
    const call = moment.action;
    const obstacle = obstacleIn(moment);
    if (!moment.finished && moment.failed) continue;
    const runs = call.command !== null || call.tool.includes('__') ? runsOf(call) : [];
    for (const run of runs.filter(isTelling)) {
      const shape = shapeOf(run);
      if (obstacle) {
        const isBlamed =
          runs.length === 1 ||
          run.words.some((word) => word.length > 3 && obstacle.text.includes(baseName(word)));
        if (isBlamed) blocked.set(obstacle.missingProgram ?? shape, { call, line: obstacle.line, run });
        continue;
      }
      const overcome = [shape, ...run.words.slice(1, 5)].find((key) =>
        isWayRound(run, key, blocked.get(key)?.run),
      );
      const after = overcome === undefined ? null : (blocked.get(overcome)?.line ?? null);
      if (overcome !== undefined) blocked.delete(overcome);
      const key = wayOf(run);
      const known = ways.get(key);
      // An agent's shell may stay in a folder, which only the first call then names.
      const folder = run.folder ?? known?.run.folder ?? null;
      ways.set(key, {
        run: { ...run, folder },
        call,
        count: (known?.count ?? 0) + 1,
        after: after ?? known?.after ?? null,
      });
    }
  }
  const home = usualFolder([...ways.values()]);
  const shown = new Map<string, number>();
  const worked = [...ways.values()]
    .map((way) => ({ way, value: worthOf(way) + 1.5 * lateness(way.call.place) }))
    .sort((a, b) => b.value - a.value)
    .flatMap(({ way: { run, call, after }, value }): Candidate[] => {
      const rank = shown.get(shapeOf(run)) ?? 0;
      shown.set(shapeOf(run), rank + 1);
      const isTool = call.command === null;
      const line = written(run, home, isTool && after !== null);
      // Most calls of a tool only fit their moment, such as a click on a page.
      if (rank >= WAYS_PER_SHAPE || (isTool && !after && !run.words.some((word) => ADDRESS.test(word))))
        return [];
      const purpose = asString(asObject(parseJson(call.input)).description);
      const text = `${purpose && call.runs.length === 1 ? `${oneLine(purpose, 60)}: ` : ''}${code(line)}${after ? `, after another way had failed with ${code(oneLine(after, 90))}` : ''}`;
      const gist = { names: tellingWords(run, home) };
      return [{ kind: 'worked', text, place: call.place, value: value - rank / 2, gist }];
    });
  const failed = [...blocked.values()].map(
    ({ call, line, run }): Candidate => ({
      kind: 'failed',
      text: `${code(written(run, home))} failed with ${code(oneLine(line, 120))}`,
      place: call.place,
      value: 3 + 2 * lateness(call.place),
      gist: { sentences: [line] },
    }),
  );
  return [...worked, ...failed];
}

/** A run gets round an obstacle if it starts the program that was missing, or goes for the same target. */
function isWayRound(run: Run, key: string, failed: Run | undefined): boolean {
  if (!failed) return false;
  const targets = (one: Run): string[] =>
    one.words
      .slice(1)
      .filter((word) => !word.startsWith('-'))
      .map(baseName);
  const wanted = targets(failed);
  return (
    key !== shapeOf(run) || targets(run).filter((word) => wanted.includes(word)).length >= wanted.length / 2
  );
}

function isTelling(run: Run): boolean {
  const readsElsewhere =
    /^git (?:show|ls-tree|cat-file)$/.test(shapeOf(run)) &&
    run.words.some((word) => /^[\w./-]+:\S/.test(word));
  const isScript = run.words.some(
    (word) => word === '--help' || word === '-' || word === '-c' || word === '-e',
  );
  return (readsElsewhere || !ROUTINE.test(shapeOf(run))) && !isScript && !run.words[0]?.includes('$');
}

/** Two runs go the same way if they differ only in the thing that they work on. */
function wayOf(run: Run): string {
  const [, ...rest] = run.words;
  const options = rest
    .filter((word) => /^--?[a-z][\w-]{2}/.test(word))
    .map((word) => word.replace(/=.*/s, ''));
  const operands = rest.filter((word) => /^[a-z][a-z:-]*$|^[\w:.@-]*\/[^\s]*$/.test(word)).slice(0, 3);
  const isEndpoint = (word: string): boolean => word.includes('://') || /\/\d+\//.test(word);
  const named = operands.map((word) =>
    !word.includes('/') || isEndpoint(word) || word === rest[0] ? word : '…',
  );
  return [run.words[0], ...named, ...options.sort(), ...run.settings]
    .join(' ')
    .replace(/(?<![:\d])\d+/g, '#');
}

function worthOf({ run, count, after }: Way): number {
  const hasDetail =
    run.settings.length > 0 || run.words.slice(1).some((word) => /^--?[a-z][\w-]{2}|[/:]/.test(word));
  return 2 + (after ? 3 : 0) + (hasDetail ? 1.5 : 0) + Math.min(2, Math.log2(count) * 0.7);
}

/** The folder that nearly every call names is the agent's own. */
function usualFolder(ways: Way[]): string | null {
  const counts = new Map<string | null, number>();
  for (const { run, count } of ways) counts.set(run.folder, (counts.get(run.folder) ?? 0) + count);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? null;
}

/** A long argument is a message or a script, which was for that one call. */
function written({ words, settings, folder }: Run, home: string | null, isWhole = false): string {
  const shown = words.map((word) => {
    if (!/[\s|&;<>()]/.test(word)) return word;
    return word.length > 50 && !isWhole ? `${/^[\w-]+=/.exec(word)?.[0] ?? ''}"…"` : `'${word}'`;
  });
  const move = folder === null || (folder === home && folder.startsWith('/')) ? [] : [`cd ${folder} &&`];
  return oneLine([...move, ...settings, ...shown].join(' '), MAX_COMMAND_CHARS);
}

function tellingWords({ words, settings, folder }: Run, home: string | null): string[] {
  const own = words.filter((word) => word.length > 2 && !/\s|^\d+$/.test(word)).slice(0, 8);
  return [
    words.slice(0, 2).join(' '),
    ...own,
    ...settings,
    ...(folder && folder !== home ? [baseName(folder)] : []),
  ];
}
