import { isAbsolute } from 'node:path';
import { MemscopeError, messageOf } from '../../../shared/model/errors';
import type { ImportWarning, SessionOrigin } from '../../../shared/model/session';
import { Overtaken } from '../../store/appending/source-append';
import type { SourceAppender } from '../../store/appending/source-appender';
import { isDeletedSession, unmarkSession } from '../../store/deleted';
import type { SessionWriter, SourceRecord } from '../../store/drafts';
import { errorCode } from '../../store/failures';
import { SessionRecorder } from '../../store/session-recorder';
import {
  blankState,
  createSession,
  findSession,
  freeSessionId,
  isPartOfParent,
  type NewSession,
  sessionsOfSource,
} from '../../store/sessions';
import { SHARED_PAYLOAD_BYTES, type SourceBytes, type Span } from '../../store/source-bytes';
import {
  addWarning,
  createSource,
  linkFile,
  type Source,
  type SourceWarning,
  saveSource,
  shownWarning,
  sourcesWithHead,
  withdrawProvisionalWarnings,
} from '../../store/sources';
import type { Store } from '../../store/store';
import type { JsonObject } from '../../support/json';
import { oneLine } from '../../support/text';
import type { ImportContext, Importer } from '../importer';
import type { Batch, Stretch } from '../reading/batch';
import { members } from '../reading/json-spans';
import { versionOf } from '../versions';

const MAX_WARNINGS = 1000;
const MAX_ID_LENGTH = 200;
/** Past this, idle ones are dropped: a database can hold thousands of sessions. */
const MOST_RECORDERS = 64;

/** Whose session it is, which need not be the importer's own agent. */
type Kind = Pick<Importer, 'format' | 'agent'>;

/** All that an import needs in order to go on. */
export interface Progress {
  layout: 'lines' | 'document' | 'extracted';
  line: number;
  state: unknown;
  /** What its last records call the log, for a format that has `nameIn`. */
  name?: string;
  /** The extractor's, for that layout. */
  cursor: JsonObject;
  unknownTypes: string[];
  warnings: number;
  sessions: number;
  /** The deleted sessions that following has left out of a database. */
  skipped?: string[];
  /** The state is that of an earlier importer, so no import can go on from it. */
  isClosed?: true;
}

export interface NewSource {
  path: string;
  headHash: string;
  layout: Progress['layout'];
  head: unknown[];
  name?: string;
  origin: SessionOrigin;
  /** The sources with this head that were found not to match. */
  ruledOut: number[];
  /** Told of each record, with the ids of the sessions that were written to for it. */
  onRecord?(record: SourceRecord, sessionIds: string[]): void;
}

/** The log holds a session that the user deleted, and nobody has asked for it back. */
export class WasDeleted extends MemscopeError {
  constructor(path: string) {
    super('bad-input', `${path} was deleted from the store. Import it without --watch to bring it back.`);
  }
}

/** Feeds stretches through an importer into the store. Each is one transaction, with the place to resume. */
export class Ingest implements ImportContext<unknown> {
  /** Else a deleted session comes back, and is followed again. */
  refusesDeleted = false;
  private readonly recorders = new Map<string, SessionRecorder>();
  private readonly touched = new Set<SessionRecorder>();
  private readonly memberCache = new Map<number, ReturnType<typeof members>>();
  /** Kept for as long as the source and all of its sessions are new to the store. */
  private news: { sessionIds: string[]; warnings: SourceWarning[] } | null = null;
  private appender!: SourceAppender;
  private arriving!: SourceBytes;
  private batches!: IterableIterator<Batch>;
  private line: number | null = null;
  private sessionIdsOfRecord: string[] | null = null;

  private constructor(
    private readonly store: Store,
    private readonly importer: Importer,
    /** Its key is 0 until the first stretch creates it. */
    readonly source: Source<Progress>,
    private readonly fresh: NewSource | null,
  ) {}

  static start(store: Store, importer: Importer, fresh: NewSource): Ingest {
    const progress: Progress = {
      layout: fresh.layout,
      line: 1,
      state: importer.initialState(fresh.name),
      name: fresh.name,
      cursor: {},
      unknownTypes: [],
      warnings: 0,
      sessions: 0,
    };
    const { format } = importer;
    const unread = { key: 0, size: 0, complete: false };
    const source = { ...unread, path: fresh.path, format, importerVersion: versionOf(format), progress };
    return new Ingest(store, importer, source, fresh);
  }

  static resume(store: Store, importer: Importer, source: Source<Progress>, path: string): Ingest {
    return new Ingest(store, importer, { ...source, path }, null);
  }

  get state(): unknown {
    return this.source.progress.state;
  }

  get path(): string | null {
    return isAbsolute(this.source.path) ? this.source.path : null;
  }

  get head(): unknown[] {
    return this.fresh?.head ?? [];
  }

  /** What the store will hold of a log that has nothing to do with any other. Else null: ask the store. */
  get asNew(): { sessionIds: string[]; warnings: ImportWarning[] } | null {
    const { news, source } = this;
    return news && { ...news, warnings: news.warnings.map((warning) => shownWarning(warning, source.path)) };
  }

  /** With `stamp`, the stretch is the last, and the file counts as read. After a throw, start afresh. */
  commit(
    appender: SourceAppender,
    { start, bytes, batches }: Stretch,
    last?: { stamp: string | null },
  ): void {
    const { store, source, fresh } = this;
    this.appender = appender;
    this.arriving = { start, bytes };
    this.batches = batches;
    const parseRest = (): void => {
      this.batches = [...this.batches].values();
    };
    const append = (before?: () => void): void => {
      const write = (): Span[] => {
        before?.();
        return this.write(last);
      };
      const work = { source: source.key, path: source.path, start, bytes, write, beforeLock: parseRest };
      appender.append(work, last !== undefined);
    };
    if (source.key !== 0 || !fresh) {
      append();
      return;
    }
    const { headHash } = fresh;
    const key = appender.reserveSource(
      { path: source.path, headHash, refusesDeleted: this.refusesDeleted },
      bytes.length,
    );
    if (key !== null) {
      source.key = key;
      this.news = { sessionIds: [], warnings: [] };
      append(() => createSource(store, source, headHash, key));
      return;
    }
    parseRest();
    appender.drain();
    store.write(() => {
      this.create(fresh);
      append();
      if (this.refusesDeleted) this.refuseIfParentDeleted();
    });
  }

  session(id: string, as: Kind = this.importer): SessionWriter {
    const recorder = this.recorders.get(id) ?? this.recorderOf(id, as);
    this.touched.add(recorder);
    this.sessionIdsOfRecord?.push(nativeIdOf(id));
    return recorder;
  }

  elements(record: SourceRecord, ...path: (string | number)[]): SourceRecord[] {
    const array = this.part(record, ...path);
    return array && Array.isArray(array.value) ? [...this.membersOf(array).values()] : [];
  }

  part(record: SourceRecord, ...path: (string | number)[]): SourceRecord | null {
    let found: SourceRecord | undefined = record;
    for (const key of path) found = found && this.membersOf(found).get(key);
    return found ?? null;
  }

  warn(message: string, place: { file?: string; line: number | null } = { line: this.line }): void {
    this.addWarning({ ...place, message });
  }

  unknownType(type: unknown): void {
    const name = typeof type === 'string' ? `“${oneLine(type, 80)}”` : '(none)';
    const { unknownTypes } = this.source.progress;
    if (unknownTypes.includes(name) || unknownTypes.length >= MAX_WARNINGS) return;
    unknownTypes.push(name);
    this.warn(`Skipped records of the unknown type ${name}; this is the first.`);
  }

  private create({ headHash, ruledOut }: NewSource): void {
    const { store, source } = this;
    if (sourcesWithHead(store, headHash).some(({ key }) => !ruledOut.includes(key))) throw new Overtaken();
    source.key = createSource(store, source, headHash);
  }

  /** An agent that is still running can start new subagents after its session was deleted. */
  private refuseIfParentDeleted(): void {
    const { store, source } = this;
    const [first] = sessionsOfSource(store, source.key);
    const session = first && findSession(store, first.id)?.session;
    if (!session?.parentId || !isPartOfParent(session) || source.progress.layout === 'extracted') return;
    if (isDeletedSession(store, session.parentId)) throw new WasDeleted(source.path);
  }

  private write(last: { stamp: string | null } | undefined): Span[] {
    const { store, source } = this;
    const longRecords: Span[] = [];
    // Only the last stretch has any, so a source that is new has none yet.
    if (!this.news) withdrawProvisionalWarnings(store, source.key);
    for (let next = this.batches.next(); !next.done; next = this.batches.next()) {
      const { warnings, records, nextLine } = next.value;
      for (const warning of warnings) this.addWarning(warning);
      for (const record of records) {
        if (record.length >= SHARED_PAYLOAD_BYTES)
          longRecords.push({ offset: record.offset, length: record.length });
        this.read(record);
      }
      source.progress.line = nextLine;
    }
    const message = last && this.importer.missingAtEnd?.(this.state);
    if (message) this.addWarning({ line: source.progress.line - 1, message, provisional: true });
    for (const recorder of this.touched) recorder.flush();
    if (this.recorders.size > MOST_RECORDERS)
      for (const [id, recorder] of this.recorders) if (!this.touched.has(recorder)) this.recorders.delete(id);
    this.touched.clear();
    source.size += this.arriving.bytes.length;
    saveSource(store, { ...source, complete: source.complete || last !== undefined });
    linkFile(store, source.path, source.key, last?.stamp ?? null);
    return longRecords;
  }

  private read(record: SourceRecord): void {
    this.line = record.line;
    if (this.fresh?.onRecord) this.sessionIdsOfRecord = [];
    try {
      this.importer.read(record, this);
    } catch (error) {
      const refusesFile = error instanceof MemscopeError && error.kind === 'bad-input';
      if (refusesFile || errorCode(error).startsWith('SQLITE')) throw error;
      this.warn(`Skipped a record that could not be read (${oneLine(messageOf(error), 200)}).`);
    }
    if (this.sessionIdsOfRecord) this.fresh?.onRecord?.(record, this.sessionIdsOfRecord);
    if (this.memberCache.size > 0) this.memberCache.clear();
  }

  private membersOf(record: SourceRecord): ReturnType<typeof members> {
    const found = this.memberCache.get(record.offset) ?? members(this.arriving, record);
    this.memberCache.set(record.offset, found);
    return found;
  }

  private addWarning(warning: SourceWarning): void {
    const count = warning.provisional ? 0 : ++this.source.progress.warnings;
    if (count > MAX_WARNINGS + 1) return;
    const message =
      count > MAX_WARNINGS
        ? `There are more problems from here on; only the first ${MAX_WARNINGS} are listed.`
        : warning.message;
    addWarning(this.store, this.source.key, { ...warning, message });
    this.news?.warnings.push({ ...warning, message });
  }

  /** Ids that differ only in what is tidied away name one session, which must have one recorder. */
  private recorderOf(id: string, as: Kind): SessionRecorder {
    const nativeId = nativeIdOf(id);
    const recorder =
      this.recorders.get(nativeId) ??
      this.recorderIfNew(nativeId, as) ??
      new SessionRecorder(this.store, this.sessionKey(nativeId, as), () => this.arriving);
    this.recorders.set(id, recorder).set(nativeId, recorder);
    return recorder;
  }

  private recorderIfNew(id: string, as: Kind): SessionRecorder | null {
    const { store, source } = this;
    const reservedKey = this.appender.reserveSession(id);
    if (reservedKey === null) {
      this.news = null;
      return null;
    }
    const session = this.newSession(id, as);
    createSession(store, session, { source: source.key, nativeId: id, reservedKey });
    source.progress.sessions++;
    this.news?.sessionIds.push(id);
    return new SessionRecorder(store, reservedKey, () => this.arriving, blankState(session, source.key));
  }

  private newSession(id: string, { format, agent }: Kind): NewSession {
    return { id, format, agent, origin: this.fresh?.origin ?? 'imported' };
  }

  private sessionKey(nativeId: string, as: Kind): number {
    const { store, source } = this;
    const existing = findSession(store, nativeId);
    if (existing?.source === source.key) return existing.key;
    const suffixed =
      (existing || !this.fresh) &&
      sessionsOfSource(store, source.key).find((session) => session.nativeId === nativeId);
    if (suffixed) return suffixed.key;
    if (!this.refusesDeleted) unmarkSession(store, nativeId);
    else if (isDeletedSession(store, nativeId)) throw new WasDeleted(source.path);
    const id = freeSessionId(store, nativeId);
    source.progress.sessions++;
    return createSession(store, this.newSession(id, as), { source: source.key, nativeId });
  }
}

function nativeIdOf(id: string): string {
  return oneLine(id, MAX_ID_LENGTH) || 'unnamed';
}
