import type { SessionWriter } from '../../store/drafts';
import {
  findMark,
  type Marked,
  type Recording,
  recentRecordings,
  recordingNamed,
} from '../../store/recordings';
import { SessionRecorder } from '../../store/session-recorder';
import type { Store } from '../../store/store';
import { asObject, parseJson } from '../../support/json';
import type { Caller } from '../../wire/caller';
import { heldIn, type Sent } from './history';
import { markOf, type Trail } from './marks';
import { isCalledSummary, quoted, shareOf } from './summaries';

/** How many of a request's last responses and messages are looked up. */
const LOOKED_UP = 32;
/** After so long a pause, only its content ties a request to a session. */
const RECENT_MS = 60 * 60_000;
const TELLING_TASK_LENGTH = 20;

export interface Search {
  store: Store;
  caller: Caller;
  /** A guess at a request's session stays within it. */
  project: string | null;
  sent: Sent[];
  trail: Trail;
  /** The digest of the system prompt and tools. */
  preamble: number;
  time: number;
}

/** The latest response that the request repeats with all that led to it. */
export function findBranch({ store, caller, trail }: Search, within?: Recording): Marked | null {
  const paths = trail.responses.slice(-LOOKED_UP).map(({ path }) => path);
  return firstMarked(store, paths.reverse(), within ?? { format: caller.format });
}

/** The session that a request goes on with: by its name, or else by what the request repeats of it. */
export function findRecording(
  search: Search,
  isUnderWay: (recording: Recording) => boolean,
): Recording | null {
  const { store, caller, trail } = search;
  if (caller.sessionId) return recordingNamed(store, caller.sessionId);
  const within = { format: caller.format };
  const responses = trail.responses.slice(-LOOKED_UP).reverse();
  const asked = trail.histories
    .slice(-LOOKED_UP)
    .reverse()
    .map((history) => markOf('asked', history));
  const marks = [
    ...responses.slice(0, 1).map(({ path }) => path),
    ...asked.slice(1),
    ...responses.flatMap(({ own }) => own),
  ];
  // An opening that was answered before is another run of the same task.
  const isRetried = ({ recording }: Marked): boolean =>
    recording.state.lastResponse === undefined && !isUnderWay(recording);
  return (
    firstMarked(store, marks, within)?.recording ??
    findMark(store, asked[0] ?? 0, within).find(isRetried)?.recording ??
    findBySummary(search)
  );
}

/** The session whose window a summary call quotes the most. */
export function findQuoted(search: Search): Recording | null {
  const { store, caller, sent } = search;
  const request = sent.map(({ text }) => text).join('\n');
  let best = { recording: null as Recording | null, blocks: 0 };
  for (const recording of recentIn(search)) {
    const { blocks, hasWork } = quoted(heldIn(writerOf(store, recording)), request);
    const isEnough = caller.purpose === 'summary' || (hasWork && blocks > 1);
    if (isEnough && blocks > best.blocks) best = { recording, blocks };
  }
  return best.recording;
}

export function findLatest(search: Search): Recording | null {
  return recentIn(search).find(({ askedAt }) => search.time - askedAt < RECENT_MS) ?? null;
}

/** The session that waits for a tool whose argument is this conversation's task. */
export function findSpawner(search: Search): { recording: Recording; task: string } | null {
  const { store, caller, sent, time } = search;
  const prompts = sent.filter(({ draft }) => draft.kind === 'prompt').map(({ text }) => text.trim());
  const isTask = (value: unknown): value is string =>
    typeof value === 'string' &&
    prompts.some(
      (text) => text === value.trim() || (value.length >= TELLING_TASK_LENGTH && text.includes(value)),
    );
  const candidates = caller.parent
    ? [recordingNamed(store, caller.parent.id) ?? []].flat()
    : caller.sessionId
      ? []
      : recentIn(search);
  for (const recording of candidates) {
    const writer = writerOf(store, recording);
    if (recording.state.lastResponse !== writer.steps - 1 || time - recording.askedAt > RECENT_MS) continue;
    const calls = writer.readStep(writer.steps - 1).blocks.filter(({ kind }) => kind === 'tool-call');
    const tasks = calls.flatMap(({ text }) => Object.values(asObject(parseJson(text)))).filter(isTask);
    const task = tasks.sort((a, b) => b.length - a.length)[0];
    if (task) return { recording, task };
  }
  return null;
}

/** After a compaction that keeps no message, only the summary tells where a request belongs. */
function findBySummary(search: Search): Recording | null {
  const { sent, preamble, time } = search;
  const recent = recentIn(search);
  const given = recent.find(
    ({ state: { summary } }) => summary && sent.some((block) => shareOf(summary, block) > 0),
  );
  if (given) return given;
  // The agent wrote the summary without us. A request for a summary of something else has only one message.
  const hasSummary =
    sent.some(({ draft }) => draft.kind === 'summary') || sent.slice(0, -1).slice(0, 3).some(isCalledSummary);
  const goesOn = ({ state, askedAt }: Recording): boolean =>
    state.preamble === preamble && state.lastResponse !== undefined && time - askedAt < RECENT_MS;
  return (hasSummary && recent.find(goesOn)) || null;
}

function recentIn({ store, caller, project }: Search): Recording[] {
  return recentRecordings(store, caller.format, project);
}

function firstMarked(store: Store, marks: number[], within: Parameters<typeof findMark>[2]): Marked | null {
  for (const mark of marks) {
    const [found] = findMark(store, mark, within);
    if (found) return found;
  }
  return null;
}

/** For reading only. */
export function writerOf(store: Store, { key }: Recording): SessionWriter {
  return new SessionRecorder(store, key);
}
