import { join } from 'node:path';
import { type WindowEntry, windowItems } from '../../../shared/model/window';
import type { SessionReader } from '../../store/session-reader';
import { jsonLines, tempFile, tempFolder } from '../../testing/stores';

/** A made-up log. `formats/<name>/testing/fixtures.ts` exports a list of them as `fixtures`. */
export interface Fixture {
  name: string;
  /** One of these three: JSON Lines, one JSON document, or a folder's files (records, or plain text). */
  lines?: object[];
  document?: object;
  folder?: Record<string, object[] | string>;
  /** Prompts, responses, tool calls, tool results, compactions and peak context. */
  counts: Counts;
  /** The last window, as `kind: text` lines. */
  window: string[];
}

export type Counts = [number, number, number, number, number, number | null];

export function countsOf({ session }: Pick<SessionReader, 'session'>): Counts {
  const { userPrompts, assistantResponses, toolCalls, toolResults, compactionCount } = session;
  return [
    userPrompts,
    assistantResponses,
    toolCalls,
    toolResults,
    compactionCount,
    session.peakContextTokens,
  ];
}

export function fixtureText({ lines, document }: Pick<Fixture, 'lines' | 'document'>) {
  return document ? `${JSON.stringify(document, null, 2)}\n` : jsonLines(lines!);
}

/** Saves a fixture, with `save` applied to each file, and returns the path to import. */
export function writeFixture(
  fixture: Pick<Fixture, 'lines' | 'document' | 'folder'>,
  save: (text: string) => string | Buffer = (text) => text,
) {
  if (!fixture.folder) return tempFile(save(fixtureText(fixture)));
  const folder = join(tempFolder(), 'store');
  for (const [name, content] of Object.entries(fixture.folder))
    tempFile(save(Array.isArray(content) ? jsonLines(content) : content), name, folder);
  return folder;
}

export function stepsIn(window: WindowEntry[]) {
  return Array.from(windowItems(window), ({ step }) => step);
}

export function stepTypes(reader: SessionReader) {
  return Array.from(reader.stepInfos(), ({ type }) => type);
}
