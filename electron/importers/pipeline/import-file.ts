import { statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { MemscopeError } from '../../../shared/model/errors';
import type { ImportWarning, SessionOrigin } from '../../../shared/model/session';
import { Overtaken } from '../../store/appending/source-append';
import { SourceAppender } from '../../store/appending/source-appender';
import { deletedSessionIds, isDeletedLog, unmarkLog } from '../../store/deleted';
import { requireSession, sessionsOfSource } from '../../store/sessions';
import { deleteSource } from '../../store/source-bytes';
import {
  linkFile,
  type Source,
  sourceOfFile,
  sourceSize,
  sourcesOfNamesakes,
  sourcesWithHead,
  sourceWarnings,
} from '../../store/sources';
import type { Store } from '../../store/store';
import type { JsonObject } from '../../support/json';
import type { Extractor, Importer } from '../importer';
import { asStretch, type Batch, type Stretch } from '../reading/batch';
import { lineStretches, parseLines } from '../reading/json-lines';
import { LogFile } from '../reading/log-file';
import { importerClaiming, importerOf } from '../registry';
import { isStale, refreshSource } from '../stored/refresh';
import { detect, NotALog } from './detect';
import { fileStamp, opensLikeJson } from './find-logs';
import { Ingest, type NewSource, type Progress, WasDeleted } from './ingest';
import { logName } from './log-name';
import { hashOf, headHash, isWhole, lacksOnlyDeleted, matchSource } from './match-source';
import { reconcile } from './reconcile';

const EXTRACTED_STRETCH_LENGTH = 1024 * 1024;

export interface FileOptions {
  signal?: AbortSignal;
  origin?: SessionOrigin;
  /** For following: a deleted session stays deleted, and a log that holds one throws `WasDeleted`. */
  leavesDeleted?: boolean;
  /** The name to store for a file that is only a temporary copy. */
  shownPath?: string;
  /** After each commit: how much of the file is read, and the sessions that can be opened. */
  onCommit?(fileBytesRead: number, sessionIds: string[]): void;
}

export interface FileImport {
  sessionIds: string[];
  warnings: ImportWarning[];
  newBytes: number;
  companions(): string[];
}

/** Imports one log, or what is new in it. Whatever was committed before a throw stays, and is resumed. */
export async function importFile(store: Store, path: string, options: FileOptions = {}): Promise<FileImport> {
  for (;;) {
    const appender = new SourceAppender(store);
    try {
      const file = await new FileImporter(store, path, options, appender).run();
      await appender.settle();
      return file;
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
    } finally {
      await appender.close();
    }
  }
}

/** As `importFile`, but the end of the log may still wait in `appender`, and it can throw `Overtaken`. */
export class FileImporter {
  private readonly name: string;
  private stamp: string | null = null;
  private ruledOut: number[] = [];
  /** The source that this import began, if it did not go on with one. */
  private started: Source | null = null;
  /** A database that is read anew takes over its sessions, or it would be read anew at every change. */
  private takesOver = false;
  /** How far into the file each stretch reaches that has not been reported. */
  private readonly unreported: number[] = [];

  constructor(
    private readonly store: Store,
    private readonly path: string,
    private readonly options: FileOptions,
    private readonly appender: SourceAppender,
  ) {
    this.name = options.shownPath ?? path;
  }

  async run(): Promise<FileImport> {
    try {
      return await this.read();
    } catch (error) {
      if (error instanceof WasDeleted && this.started) await this.discard(this.started);
      throw error;
    }
  }

  /** The deleted session came late in the file, and the part before it is committed. */
  private async discard({ key, path }: Source): Promise<void> {
    await this.appender.settle();
    if (sourceOfFile(this.store, path)?.key === key) deleteSource(this.store, key);
  }

  private async read(): Promise<FileImport> {
    if (isDeletedLog(this.store, this.name)) {
      if (this.options.leavesDeleted) throw new WasDeleted(this.name);
      unmarkLog(this.store, this.name);
    }
    const stats = statSync(this.path);
    this.stamp = fileStamp(stats.size, stats.mtimeMs);
    const [known = null] = await this.upToDate(() => {
      const source = sourceOfFile<Progress>(this.store, this.name);
      return source ? [source] : [];
    });
    if (known?.stamp === this.stamp && isWhole(this.store, known)) return this.result(known, 0);
    // One look at the file, where each extractor would take its own.
    const claimant = opensLikeJson(this.path) ? undefined : importerClaiming(this.path, stats.isDirectory());
    if (claimant?.extractor) return this.extract(claimant, claimant.extractor, known);
    if (!stats.isFile()) throw new NotALog(this.name, 'is not an ordinary file');
    // A small log never waits for anything else, and a folder of them must still hear a cancel.
    await setImmediate();
    const log = await LogFile.open(this.path, stats.size, this.name);
    try {
      return await this.readLog(log, known);
    } finally {
      await log.close();
    }
  }

  private async readLog(log: LogFile, known: Source<Progress> | null): Promise<FileImport> {
    const { store, name } = this;
    const joined = known && (await this.resumeJoined(log, known));
    if (joined) return joined;
    const hash = await headHash(log);
    if (this.appender.awaits(hash)) await this.appender.settle();
    const alike = await this.upToDate(() => sourcesWithHead<Progress>(store, hash));
    this.ruledOut = alike.map(({ key }) => key);
    for (const source of known ? [known, ...alike.filter(({ key }) => key !== known.key)] : alike) {
      const importer = importerOf(source.format);
      const ownName = importer && (await logName(log, importer));
      if (ownName !== undefined && ownName !== (source.progress.name ?? ownName)) continue;
      const match =
        importer && log.fileBytes > 0
          ? await matchSource(store, source, log, source === known && source.path === name)
          : 'differs';
      if (match === 'continues' && importer) return this.readLines(this.resume(importer, source), log);
      if (match === 'is-within') {
        linkFile(store, name, source.key, this.stamp);
        return this.result(source, 0);
      }
    }
    const { importer, head, document, parsed } = await detect(log);
    const cursor = await importer.joiner?.start(this.path, head);
    if (importer.joiner && cursor) {
      const ingest = this.startExtracted(importer);
      ingest.source.progress.cursor = cursor;
      return this.readRecords(ingest, importer.joiner.changes(log, cursor));
    }
    const ingest = this.start(importer, {
      headHash: hash,
      head,
      layout: document ? 'document' : 'lines',
      name: document ? undefined : await logName(log, importer),
    });
    return document ? this.finish(ingest, asStretch(document), 0) : this.readLines(ingest, log, parsed);
  }

  private async resumeJoined(log: LogFile, known: Source<Progress>): Promise<FileImport | null> {
    const importer = importerOf(known.format);
    const { layout, cursor } = known.progress;
    const isOwn = layout === 'extracted' && known.path === this.name && isWhole(this.store, known);
    if (!importer?.joiner || !isOwn || !(await importer.joiner.continues(log, cursor))) return null;
    return this.readRecords(this.resume(importer, known), importer.joiner.changes(log, cursor));
  }

  /** Only the importer that wrote a state can go on from it, and only two readings by one can be compared. */
  private async upToDate<Found extends Source>(find: () => Found[]): Promise<Found[]> {
    const sources = find();
    if (!sources.some(isStale)) return sources;
    await this.appender.settle();
    for (const { key } of sources.filter(isStale))
      await refreshSource(this.store, key, { signal: this.options.signal });
    return find();
  }

  private start(importer: Importer, found: Pick<NewSource, 'headHash' | 'layout' | 'head' | 'name'>): Ingest {
    const { name: path, ruledOut } = this;
    const origin = this.options.origin ?? 'imported';
    const ingest = Ingest.start(this.store, importer, { ...found, path, origin, ruledOut });
    ingest.refusesDeleted = this.options.leavesDeleted ?? false;
    this.started = ingest.source;
    return ingest;
  }

  private startExtracted(importer: Importer): Ingest {
    const hash = hashOf(this.name);
    this.ruledOut = sourcesWithHead(this.store, hash).map(({ key }) => key);
    return this.start(importer, { headHash: hash, layout: 'extracted', head: [] });
  }

  private resume(importer: Importer, source: Source<Progress>): Ingest {
    const ingest = Ingest.resume(this.store, importer, source, this.name);
    ingest.refusesDeleted = this.options.leavesDeleted ?? false;
    return ingest;
  }

  private async readLines(ingest: Ingest, log: LogFile, parsed?: Batch): Promise<FileImport> {
    const { size: from, progress } = ingest.source;
    this.appender.expect(log.fileBytes - from);
    for await (const stretch of lineStretches(log, from, progress.line, parsed)) {
      if (stretch.last) return this.finish(ingest, stretch, from);
      await this.commit(ingest, stretch, log.position);
    }
    throw new Error('The lines ended without a last stretch.');
  }

  private async extract(
    importer: Importer,
    extractor: Extractor,
    known: Source<Progress> | null,
  ): Promise<FileImport> {
    // A database in WAL mode, or a folder, changes without its stamp changing.
    this.stamp = null;
    const goesOn =
      known?.format === importer.format &&
      known.progress.layout === 'extracted' &&
      (this.options.leavesDeleted ? lacksOnlyDeleted : isWhole)(this.store, known);
    this.takesOver = known !== null && !goesOn;
    const ingest = goesOn ? this.resume(importer, known) : this.startExtracted(importer);
    return this.readRecords(ingest, extractor.changes(this.path, ingest.source.progress.cursor), extractor);
  }

  /** `records` must not have begun, since reading them moves the cursor. */
  private async readRecords(
    ingest: Ingest,
    records: Iterable<JsonObject> | AsyncIterable<JsonObject>,
    extractor?: Extractor,
  ): Promise<FileImport> {
    const { source } = ingest;
    const from = source.size;
    const cursorBefore = JSON.stringify(source.progress.cursor);
    let lines = '';
    const takeStretch = (): Stretch => {
      const batch = parseLines(Buffer.from(lines), source.size, source.progress.line);
      lines = '';
      return asStretch(batch);
    };
    const deleted = this.options.leavesDeleted ? deletedSessionIds(this.store) : new Set<string>();
    for await (const record of records) {
      const deletedId = extractor?.sessionsOf?.(record).find((id) => deleted.has(id as string));
      if (typeof deletedId === 'string') {
        source.progress.skipped = [...new Set(source.progress.skipped).add(deletedId)];
        continue;
      }
      lines += `${JSON.stringify(record)}\n`;
      if (lines.length >= EXTRACTED_STRETCH_LENGTH) await this.commit(ingest, takeStretch(), 0);
    }
    const unchanged =
      source.complete && lines === '' && JSON.stringify(source.progress.cursor) === cursorBefore;
    return unchanged && source.size === from
      ? this.result(source, 0)
      : this.finish(ingest, takeStretch(), from);
  }

  private async commit(ingest: Ingest, stretch: Stretch, fileBytesRead: number): Promise<void> {
    const { appender, unreported } = this;
    this.options.signal?.throwIfAborted();
    ingest.commit(appender, stretch);
    unreported.push(fileBytesRead);
    await appender.keepPace();
    const committed = unreported.splice(0, unreported.length - appender.pending).at(-1);
    if (committed !== undefined) this.options.onCommit?.(committed, this.sessionIds(ingest.source));
    // Lets a cancel arrive, and other writers take the lock.
    await setImmediate();
  }

  private async finish(ingest: Ingest, stretch: Stretch, from: number): Promise<FileImport> {
    const { store, name, appender } = this;
    const { source } = ingest;
    this.options.signal?.throwIfAborted();
    ingest.commit(appender, stretch, { stamp: this.stamp });
    const { asNew } = ingest;
    if (asNew?.sessionIds.length) {
      await appender.keepPace();
      return { ...asNew, newBytes: source.size, companions: this.companionsOf(source) };
    }
    await appender.settle();
    const result = this.result(source, source.size - from);
    if (result.sessionIds.length === 0) {
      deleteSource(store, source.key);
      throw new MemscopeError(
        'bad-input',
        `${name} looks like a log of ${importerOf(source.format)?.agent}, but holds no messages.`,
      );
    }
    // What was complete before has been compared with its namesakes already.
    if (source.complete) return result;
    await this.upToDate(() => sourcesOfNamesakes(store, source.key));
    const sessionIds = reconcile(store, source.key, this.takesOver);
    if (sourceSize(store, source.key) !== null) return { ...result, sessionIds };
    linkFile(store, name, requireSession(store, sessionIds[0] as string).source as number, this.stamp);
    return { ...result, sessionIds, newBytes: 0 };
  }

  private result(source: Source<Progress>, newBytes: number): FileImport {
    return {
      sessionIds: this.sessionIds(source),
      warnings: sourceWarnings(this.store, source.key),
      newBytes,
      companions: this.companionsOf(source),
    };
  }

  private companionsOf({ format, progress }: Source<Progress>): FileImport['companions'] {
    const { path } = this;
    return () => importerOf(format)?.companions?.(path, progress.state) ?? [];
  }

  private sessionIds(source: Source): string[] {
    return sessionsOfSource(this.store, source.key).map(({ id }) => id);
  }
}
