import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { MemscopeError } from '../../../shared/model/errors';
import type { JobProgress } from '../../../shared/model/job';
import { isDeletedSession } from '../../store/deleted';
import { digestOfRows } from '../../store/rederive/derived-rows';
import { type Derivation, replaceSessions } from '../../store/rederive/replace';
import { SessionReader } from '../../store/session-reader';
import { loadRecorderState, sessionsOfSource } from '../../store/sessions';
import {
  addWarning,
  findSource,
  replaceWarnings,
  type Source,
  saveDerivedSource,
  sourcesNotAt,
} from '../../store/sources';
import { Store } from '../../store/store';
import type { Progress } from '../pipeline/ingest';
import { importerOf } from '../registry';
import { IMPORTER_VERSIONS, versionOf } from '../versions';
import { pairSessions, type Reading, readingsOf } from './pairing';
import { type Rereading, type RereadOptions, reread } from './reread';
import { stepMoves } from './step-moves';

/** Brings an importer's fixes to the sessions that an earlier version of it derived. */

/** One look at an index, so that it costs nothing where all is up to date. */
export function staleSources(store: Store): number[] {
  return sourcesNotAt(store, IMPORTER_VERSIONS);
}

export function isStale({ format, importerVersion }: Source): boolean {
  return format in IMPORTER_VERSIONS && importerVersion !== versionOf(format);
}

export async function refreshAll(
  store: Store,
  { signal, report }: { signal?: AbortSignal; report?(progress: JobProgress): void } = {},
): Promise<void> {
  const sources = staleSources(store).flatMap((key) => {
    const source = findSource(store, key);
    return source ? [{ key, size: source.size, path: source.path }] : [];
  });
  const total = sources.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  const scratch = Store.temporary();
  try {
    for (const { key, size, path } of sources) {
      const onProgress = (bytes: number): void => report?.({ done: done + bytes, total, detail: path });
      await refreshSource(store, key, { scratch, signal, onProgress });
      done += size;
    }
  } finally {
    scratch.close();
  }
}

/**
 * Derives a source's sessions again from our copy of its log, if they are stale. The work is done in a
 * scratch store and takes effect in one transaction, so a kill leaves the old sessions, still stale.
 */
export async function refreshSource(store: Store, key: number, options: RereadOptions = {}): Promise<void> {
  for (;;) {
    const stale = findSource<Progress>(store, key);
    if (!stale || !isStale(stale)) return;
    try {
      await reread(store, stale, options, (rereading) => adopt(store, stale, rereading));
    } catch (error) {
      if (!(error instanceof MemscopeError && error.kind === 'bad-input')) throw error;
      keepAsItIs(store, stale, error.message);
    }
  }
}

/** Does nothing if another thread has changed the source meanwhile. */
function adopt(store: Store, source: Source<Progress>, rereading: Rereading): void {
  const { scratch, source: fresh } = rereading;
  const plan = store.read(() => planFor(store, source, rereading));
  store.write(() => {
    const now = findSource<Progress>(store, source.key);
    if (!now || !isStale(now) || now.size !== source.size) return;
    if (!isDeepStrictEqual(sessionKeys(store, source), plan.storedKeys)) return;
    if (plan.derivations.length === 0) throw new MemscopeError('bad-input', 'It gave no session.');
    if (!plan.isUnchanged) replaceSessions(store, source.key, scratch, plan.derivations);
    replaceWarnings(store, source.key, scratch, fresh.key);
    const { cursor, skipped } = now.progress;
    const progress = { ...fresh.progress, cursor, skipped, sessions: plan.derivations.length + plan.lost };
    saveDerivedSource(store, {
      ...now,
      format: fresh.format,
      importerVersion: fresh.importerVersion,
      progress,
    });
  });
}

interface Plan {
  storedKeys: number[];
  derivations: Derivation[];
  /** How many of the log's sessions are not in the store, and stay out of it. */
  lost: number;
  /** Then nothing is written, and analyses and the search index stay good. */
  isUnchanged: boolean;
}

function planFor(store: Store, source: Source<Progress>, rereading: Rereading): Plan {
  const { scratch } = rereading;
  const stored = readingsOf(store, source.key);
  const fresh = readingsOf(scratch, rereading.source.key);
  const pairs = pairSessions(stored, fresh);
  const predecessors = new Map([...pairs].map(([before, after]) => [after, [before]]));
  for (const before of stored) {
    const heir = pairs.has(before) ? undefined : fresh.find((after) => holdsStartOf(after, before));
    if (heir) predecessors.get(heir)?.push(before);
  }

  const lostBefore = source.progress.sessions - stored.length;
  const wanted = fresh.filter(
    (it) => predecessors.has(it) || (lostBefore === 0 && !isDeletedSession(store, it.nativeId)),
  );
  const derived = wanted.map((after) => {
    const [before] = predecessors.get(after) ?? [];
    const state = stateOf(store, before, rereading, after);
    const isUnchanged =
      before?.nativeId === after.nativeId &&
      isDeepStrictEqual(loadRecorderState(store, before.key), { ...state, source: source.key }) &&
      digestOfRows(store, before.key) === digestOfRows(scratch, after.key);
    const replaces = (predecessors.get(after) ?? []).map(({ id, records }, index) => ({
      id,
      moves:
        isUnchanged && index === 0
          ? []
          : stepMoves(
              { reader: new SessionReader(store, id), records },
              { reader: new SessionReader(scratch, after.id), records: after.records },
            ),
    }));
    return { key: after.key, nativeId: after.nativeId, ...state, replaces, isUnchanged };
  });
  return {
    storedKeys: stored.map(({ key }) => key),
    derivations: derived,
    lost: lostBefore || fresh.length - wanted.length,
    isUnchanged: derived.length === stored.length && derived.every((it) => it.isUnchanged),
  };
}

/** The new summary, with what the stored bytes cannot tell taken from the old. */
function stateOf(
  store: Store,
  before: Reading | undefined,
  { scratch, source }: Rereading,
  after: Reading,
): Pick<Derivation, 'summary' | 'tally'> {
  const { summary, tally } = loadRecorderState(scratch, after.key);
  if (!before) return { summary, tally };
  const old = loadRecorderState(store, before.key).summary;
  const beside = importerOf(source.format)?.detailsBeside ?? [];
  const kept = beside.length > 0 && !existsSync(source.path) ? beside : [];
  const details = Object.fromEntries(kept.map((name) => [name, old[name] ?? summary[name]]));
  return { summary: { ...summary, ...details, origin: old.origin }, tally };
}

function holdsStartOf(after: Reading, { records: [first] }: Reading): boolean {
  return after.records.some(({ offset }) => offset === first?.offset);
}

function sessionKeys(store: Store, source: Source): number[] {
  return sessionsOfSource(store, source.key).map(({ key }) => key);
}

/** The old reading is better than none. It cannot be added to, since its state is the old importer's. */
function keepAsItIs(store: Store, { key }: Source, fault: string): void {
  store.write(() => {
    const now = findSource<Progress>(store, key);
    if (!now || !isStale(now)) return;
    const message = `This version of Memscope cannot read the stored log, so it is shown as an earlier version read it. ${fault}`;
    addWarning(store, key, { line: null, message });
    saveDerivedSource(store, {
      ...now,
      importerVersion: versionOf(now.format),
      progress: { ...now.progress, isClosed: true },
    });
  });
}
