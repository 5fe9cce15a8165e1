import { Overtaken } from '../../store/appending/source-append';
import { SourceAppender } from '../../store/appending/source-appender';
import type { Store } from '../../store/store';
import { type FileImport, FileImporter, type FileOptions, importFile } from './import-file';

/** Against a writer that keeps coming between, reading ahead is only work to do twice. */
const MOST_RESTARTS = 5;

interface SeriesFile {
  path: string;
  options: FileOptions;
  /** All of it is committed. */
  onStored(file: FileImport): void;
  /** May rethrow, which ends the series. */
  onError(error: unknown): void;
}

/** Imports logs one after another, reading the next while a second thread commits those before it. */
export class FileSeries {
  private appender: SourceAppender | null;
  private restarts = 0;
  /** Each is stored once the appender has committed so many appends. */
  private readonly waiting: { entry: SeriesFile; file: FileImport; appends: number }[] = [];

  constructor(private readonly store: Store) {
    this.appender = new SourceAppender(store);
  }

  expect(bytes: number): void {
    this.appender?.expect(bytes);
  }

  /** Returns what the log will be stored as, or null after an error. */
  async add(entry: SeriesFile): Promise<FileImport | null> {
    const { appender } = this;
    if (!appender) return this.importAlone(entry);
    const onCommit: FileOptions['onCommit'] = (...progress) => {
      this.tellStored();
      entry.options.onCommit?.(...progress);
    };
    let file: FileImport;
    try {
      file = await new FileImporter(this.store, entry.path, { ...entry.options, onCommit }, appender).run();
    } catch (error) {
      if (!(error instanceof Overtaken)) {
        entry.onError(error);
        return null;
      }
      await this.restart();
      return this.importAlone(entry);
    }
    this.waiting.push({ entry, file, appends: appender.appended });
    this.tellStored();
    return file;
  }

  /** Waits until every log is stored. */
  async settle(): Promise<void> {
    try {
      await this.appender?.settle();
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
      await this.restart();
    }
    this.tellStored();
  }

  async close(): Promise<void> {
    await this.appender?.close();
  }

  private tellStored(): void {
    const committed = this.appender?.committed ?? 0;
    const count = this.waiting.findIndex(({ appends }) => appends > committed);
    for (const { entry, file } of this.waiting.splice(0, count === -1 ? this.waiting.length : count))
      entry.onStored(file);
  }

  /** Another writer came between. Nothing after that was committed, so the logs keep their order. */
  private async restart(): Promise<void> {
    await this.close();
    this.tellStored();
    this.appender = ++this.restarts <= MOST_RESTARTS ? new SourceAppender(this.store) : null;
    for (const { entry } of this.waiting.splice(0)) await this.importAlone(entry);
  }

  private async importAlone({ path, options, onStored, onError }: SeriesFile): Promise<FileImport | null> {
    const file = await importFile(this.store, path, options).catch(onError);
    if (file) onStored(file);
    return file ?? null;
  }
}
