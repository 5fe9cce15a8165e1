import { hash } from 'node:crypto';
import { extname } from 'node:path';
import { MemscopeError } from '../../../shared/model/errors';
import {
  insertJob,
  type JobRow,
  jobOfTrajectory,
  readJob,
  type SegmentText,
} from '../../store/memory/learn-jobs';
import { requireSession } from '../../store/sessions';
import type { Store } from '../../store/store';
import type { MemoryHelpers } from '../helpers';
import { cutSegments } from './segments';
import { maskTrajectory, parseSession } from './trajectory-text';

export interface Trajectory {
  name: string;
  text: string;
  /** Set where the text is a rendered session. */
  sessionId: string | null;
}

const MAX_NAME_CHARS = 120;

export function checkTrajectoryName(name: string): void {
  if (name.length <= MAX_NAME_CHARS && /^[^/\\:*?"<>|\p{Cc}]+$/u.test(name) && !/^\.+$/.test(name)) return;
  const quoted = JSON.stringify(name.slice(0, 200));
  throw new MemscopeError(
    'bad-input',
    `${quoted} cannot name a trajectory: give a plain file name, with no folder.`,
  );
}

/** A valid name close to a title or a file's name. */
export function toTrajectoryName(text: string): string {
  const name = text.replace(/[^\p{L}\p{N}._-]+/gu, '-').replace(/^[.-]+/, '');
  return name.slice(-MAX_NAME_CHARS).toWellFormed() || 'trajectory.txt';
}

export function requireJob(store: Store, requestId: string): JobRow {
  const job = readJob(store, requestId);
  if (!job) throw new MemscopeError('not-found', `There is no learning job "${requestId}".`);
  return job;
}

/** The request's job: the unfinished one if the input is the same, or a new one with its own copy. */
export function admitJob(
  helpers: MemoryHelpers,
  requestId: string,
  trajectory: Trajectory,
  segmentLimit: number,
): JobRow {
  const { store, model, count, clock } = helpers;
  const digest = hash('sha256', trajectory.text);
  const earlier = readJob(store, requestId);
  if (earlier?.digest === digest) return earlier;
  if (earlier) {
    const message = `The request "${requestId}" was started with other input (${earlier.trajectory}). Resume it with that, or use a new request id.`;
    throw new MemscopeError('conflict', message);
  }
  // Before it is cut, since one segment may repeat a secret that another names.
  const text = maskTrajectory(trajectory.text);
  const segments = placeSegments({ ...trajectory, text }, cutSegments(text, segmentLimit, count));
  store.write(() => {
    // It may have been erased while this job waited for its turn.
    if (trajectory.sessionId !== null) requireSession(store, trajectory.sessionId);
    const job = { requestId, digest, sessionId: trajectory.sessionId, startedAt: clock.now() };
    insertJob(
      store,
      { ...job, trajectory: freeName(store, trajectory.name), method: model ? 'model' : 'rules' },
      segments,
    );
  });
  return requireJob(store, requestId);
}

function freeName(store: Store, wanted: string): string {
  const extension = extname(wanted);
  const stem = wanted.slice(0, wanted.length - extension.length);
  let name = wanted;
  for (let number = 2; jobOfTrajectory(store, name); number++) name = `${stem}-${number}${extension}`;
  return name;
}

function placeSegments({ text: whole, sessionId }: Trajectory, texts: string[]): SegmentText[] {
  const blocks = sessionId === null ? [] : parseSession(whole);
  let block = 0;
  const stepAt = (offset: number): number | null => {
    while ((blocks[block]?.end ?? Infinity) <= offset) block++;
    return blocks[block]?.step ?? null;
  };
  let end = 0;
  return texts.map((text, number) => {
    const start = end;
    end += text.length;
    return { number, start, length: text.length, fromStep: stepAt(start), toStep: stepAt(end - 1), text };
  });
}
