import { counted, shareOf, shortCount } from '../../../shared/model/insight-words';
import type { Insights, Suggestion } from '../../../shared/model/insights';
import { type CarriedKind, costOf, SEARCHES } from '../../../shared/model/usage';
import { groupedBy } from '../../support/lists';
import { baseName, forwardSlashes } from '../actions/paths';
import { EVIDENCE_SHOWN, type Recurring } from './recurring';
import { type Part, type Scope, sumOf } from './scope';

/** A suggestion rests on at least three sessions, or on two for a rule that a compaction lost. */

const MOST = 5;
const MOST_OF_A_KIND = 2;
const LEAST_SESSIONS = 3;
const LEAST_UNUSED_TOKENS = 200;
const LARGE_TOKENS = 5000;
/** Of the input of the project in which it is carried. */
const LEAST_CARRIED_SHARE = 0.02;
const LEAST_IDLE_SHARE = 0.03;
/** The agent has to read these as they are, or is told to. */
const READ_WHOLE = /\.(?:md|mdx|png|jpe?g|gif|webp|pdf)$/i;
/** Their output is what was asked for, and no side effect. */
const SHOWS_TEXT = /^(?:git (?:diff|show|log|blame)|gh |jq|awk|curl|sed)/;
const INSTRUCTION_FILES: Record<string, string> = { 'claude-code': 'CLAUDE.md', 'gemini-cli': 'GEMINI.md' };

type Figures = Pick<Insights, 'totals' | 'carrying' | 'cacheMisses'>;
type Advice = Pick<Suggestion, 'kind' | 'text' | 'line' | 'basis'>;
type Remedy = Omit<Advice, 'basis'>;

/** What the user had to put right comes first, and then what saves most. */
export function suggestionsFor(scope: Scope, figures: Figures, recurring: Recurring[]): Suggestion[] {
  const savings = [
    ...unusedServers(scope),
    ...bulky(scope, figures, 'file', largeFile),
    ...bulky(scope, figures, 'command', noisyCommand),
    ...bulky(scope, figures, 'instructions', largeInstructions),
    ...idleGaps(scope, figures),
  ].sort((a, b) => (b.savingUsd ?? 0) - (a.savingUsd ?? 0) || b.savingTokens - a.savingTokens);
  // A rule that was lost had to be said again, and is one matter.
  const isLost = ({ text }: Recurring): boolean =>
    recurring.some(({ kind, mishaps }) => kind === 'lost-rule' && mishaps.some((lost) => lost.text === text));
  const lessons = recurring
    .filter((one) => one.kind !== 'correction' || !isLost(one))
    .flatMap((one) => lessonOf(scope, one));
  const byKind = groupedBy([...lessons, ...savings], ({ kind }) => kind);
  // Each kind has its turn before any has a second.
  const turns = Array.from({ length: MOST_OF_A_KIND }, (_, turn) =>
    [...byKind.values()].flatMap((ofKind) => ofKind[turn] ?? []),
  );
  const chosen = new Set(turns.flat().slice(0, MOST));
  return [...lessons, ...savings].filter((one) => chosen.has(one));
}

function suggest(scope: Scope, advice: Advice, parts: Part[], savedShare = 1): Suggestion {
  const { tokens, costUsd } = sumOf(parts);
  return {
    ...advice,
    sessions: scope.sessionsIn(parts),
    savingTokens: Math.round(tokens * savedShare),
    savingUsd: costUsd === null ? null : costUsd * savedShare,
    evidence: scope.breakdown(parts, EVIDENCE_SHOWN).evidence,
  };
}

/** "CLAUDE.md in /work/shop", for the agents and the projects in which it happened. */
function instructionFile(scope: Scope, parts: { slice: number }[]): string {
  const slices = parts.map(({ slice }) => scope.slice(slice));
  const files = new Set(slices.map(({ format }) => INSTRUCTION_FILES[format] ?? 'AGENTS.md'));
  const [project, ...others] = new Set(slices.map((slice) => slice.project));
  const names = [...files].sort().join(' and ');
  if (others.length > 0) return `the ${names} of these ${others.length + 1} projects, or to your own`;
  return project ? `${names} in ${project}` : names;
}

function lessonOf(scope: Scope, { kind, text, remedy: line, sessions, mishaps }: Recurring): Suggestion[] {
  if (line === null || (sessions < LEAST_SESSIONS && kind !== 'lost-rule')) return [];
  const file = instructionFile(scope, mishaps);
  const among = counted(sessions, 'session');
  const advice: Record<typeof kind, Pick<Advice, 'kind' | 'text'>> = {
    correction: {
      kind: 'recurring-correction',
      text: `In ${among} you had to say: "${text}" Add it to ${file}.`,
    },
    failure: {
      kind: 'recurring-failure',
      text: `In ${among} the agent met the same failure: ${text}. Add a line to ${file}.`,
    },
    'lost-rule': {
      kind: 'lost-rule',
      text: `In ${among} a compaction lost this rule: "${text}" Pin it, or add it to ${file}.`,
    },
  };
  return [suggest(scope, { ...advice[kind], line, basis: 'one model call less each time' }, mishaps)];
}

function unusedServers(scope: Scope): Suggestion[] {
  return scope.largest('server', -1).flatMap(({ name, count, size }) => {
    if (count > 0 || size < LEAST_UNUSED_TOKENS) return [];
    const parts = scope.partsOf('server', name);
    const sessions = scope.sessionsIn(parts);
    if (sessions < LEAST_SESSIONS) return [];
    const text = `The MCP server ${name} added about ${shortCount(size)} tokens to each call in ${sessions} sessions, and none of its tools was ever called. Turn it off.`;
    return suggest(scope, { kind: 'unused-server', text, line: null, basis: 'all that it carried' }, parts);
  });
}

type BulkyItem = { name: string; project: string | null; seen: string; file: string };

/** For each project where it matters: the sessions in which an item came in one large piece. */
function* bulky(
  scope: Scope,
  { carrying }: Figures,
  kind: CarriedKind,
  adviceOn: (item: BulkyItem) => Remedy | null,
): Generator<Suggestion> {
  for (const { name } of carrying[kind].filter(({ size }) => size >= LARGE_TOKENS)) {
    const large = scope.partsOf(kind, name).filter(({ size }) => size >= LARGE_TOKENS);
    for (const [project, parts] of groupedBy(large, ({ slice }) => scope.slice(slice).project)) {
      const sessions = scope.sessionsIn(parts);
      if (sessions < LEAST_SESSIONS) continue;
      const input = scope.slices.reduce(
        (sum, one) => sum + (one.project === project ? one.inputTokens : 0),
        0,
      );
      const { tokens } = sumOf(parts);
      if (tokens < input * LEAST_CARRIED_SHARE) continue;
      const size = parts.reduce((most, part) => Math.max(most, part.size), 0);
      const seen = `up to ${shortCount(size)} tokens at a time in ${sessions} sessions, ${shareOf(tokens, input)} of the project's input`;
      const advice = adviceOn({ name, project, seen, file: instructionFile(scope, parts) });
      if (advice) yield suggest(scope, { ...advice, basis: 'half of its carrying cost' }, parts, 0.5);
      break;
    }
  }
}

function largeFile({ name, project, seen, file }: BulkyItem): Remedy | null {
  if (READ_WHOLE.test(name)) return null;
  const folder = `${forwardSlashes(project ?? '')}/`;
  const path = project && name.startsWith(folder) ? name.slice(folder.length) : name;
  const text = `${baseName(name)} took ${seen}. Split the file, or add a line to ${file}.`;
  const line = `\`${path}\` is long. Search it first, and read only the lines that you need.`;
  return { kind: 'large-file', text, line };
}

function noisyCommand({ name, seen, file }: BulkyItem): Remedy | null {
  if (name === SEARCHES || SHOWS_TEXT.test(name)) return null;
  const text = `The output of ${name} took ${seen}. Add a line to ${file}.`;
  const line = `\`${name}\` prints a lot. Send its output to a file, and read the end or search it for failures.`;
  return { kind: 'noisy-command', text, line };
}

function largeInstructions({ name, seen }: BulkyItem): Remedy {
  const text = `${name} took ${seen}. Move what only some tasks need into a skill or a linked file.`;
  return { kind: 'large-instructions', text, line: null };
}

function idleGaps(scope: Scope, { totals, cacheMisses }: Figures): Suggestion[] {
  const idle = cacheMisses.find(({ name }) => name === 'idle');
  const whole = costOf(totals);
  if (!idle?.costUsd || !whole || idle.costUsd < whole * LEAST_IDLE_SHARE) return [];
  const parts = scope.partsOf('miss', 'idle');
  const sessions = scope.sessionsIn(parts);
  if (sessions < LEAST_SESSIONS) return [];
  const text = `The cache expired during ${counted(idle.count, 'pause')} in ${sessions} sessions, which made ${shareOf(idle.costUsd, whole)} of the cost. Compact before you leave a long session, or start a new one when you come back.`;
  const basis = 'windows of half the size after each pause';
  return [suggest(scope, { kind: 'idle-cache', text, line: null, basis }, parts, 0.5)];
}
