import { setImmediate } from 'node:timers/promises';
import type { RepairReport } from '../../../shared/model/repair';
import { lineStretches } from '../../importers/reading/json-lines';
import type { LogText } from '../../importers/reading/log-file';
import type { JobControls } from '../../support/job-controls';
import { asObject, type JsonObject } from '../../support/json';
import { append } from '../../support/lists';

export interface Entry {
  /** Of the original log. */
  line: number;
  value: JsonObject;
  /** The record as it was written, until it is changed. */
  bytes: Buffer | null;
  isRemoved?: true;
  /** New records that follow it. */
  added?: JsonObject[];
}

const PIECE_CHARS = 1 << 20;

/** A log's records while they are mended. Those that no change touches are written as they were. */
export class LogCopy {
  readonly entries: Entry[] = [];
  readonly changes: RepairReport['changes'] = [];
  /** The last line that was read, whole or damaged. */
  lastLine = 0;
  private readonly byLine = new Map<number, Entry[]>();

  /** Reading mends damaged lines: each whole record gets a line of its own, and the rest is left out. */
  static async read(log: LogText, { signal, report }: JobControls): Promise<LogCopy> {
    const copy = new LogCopy();
    for await (const { batches } of lineStretches(log, 0, 1)) {
      for (const { records, warnings, bytes, start } of batches) {
        for (const { value, line, offset, length } of records) {
          const own = Buffer.from(bytes.subarray(offset - start, offset - start + length));
          copy.add({ line, value: asObject(value), bytes: own });
        }
        for (const line of new Set(warnings.flatMap((warning) => warning.line ?? []))) copy.noteDamage(line);
        report({ done: start + bytes.length, total: log.plainBytes });
      }
      await setImmediate(undefined, { signal });
    }
    return copy;
  }

  at(line: number | null | undefined): Entry[] {
    return this.byLine.get(line ?? 0) ?? [];
  }

  note(line: number, message: string): void {
    this.changes.push({ line, message });
  }

  noteDamage(line: number): void {
    const { length } = this.at(line);
    const kept = length === 1 ? 'the whole record' : `each of the ${length} whole records`;
    this.lastLine = Math.max(this.lastLine, line);
    this.note(
      line,
      length === 0
        ? 'Left out a damaged line that holds no whole record.'
        : `Put ${kept} of a damaged line on a line of its own.`,
    );
  }

  *values(): Generator<JsonObject> {
    for (const { value, isRemoved, added = [] } of this.entries) yield* isRemoved ? added : [value, ...added];
  }

  async *pieces(signal: AbortSignal): AsyncGenerator<string> {
    let piece = '';
    for (const { value, bytes, isRemoved, added = [] } of this.entries) {
      if (!isRemoved) piece += `${bytes?.toString() ?? JSON.stringify(value)}\n`;
      for (const record of added) piece += `${JSON.stringify(record)}\n`;
      if (piece.length < PIECE_CHARS) continue;
      yield piece;
      piece = '';
      await setImmediate(undefined, { signal });
    }
    yield piece;
  }

  private add(entry: Entry): void {
    this.entries.push(entry);
    this.lastLine = entry.line;
    append(this.byLine, entry.line, entry);
  }
}

export function rewrite(entry: Entry, value: JsonObject): void {
  entry.value = value;
  entry.bytes = null;
}

export function change(entry: Entry, fields: JsonObject): void {
  rewrite(entry, { ...entry.value, ...fields });
}
