import { type WindowEntry, windowItems } from '../../../shared/model/window';
import type { SessionReader } from '../../store/session-reader';

/** A made-up log. `formats/<name>/testing/fixtures.ts` exports a list of them as `fixtures`. */
export interface Fixture {
  name: string;
  /** JSON Lines, unless `document` is set. */
  lines?: object[];
  document?: object;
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
  return document
    ? `${JSON.stringify(document, null, 2)}\n`
    : lines!.map((line) => `${JSON.stringify(line)}\n`).join('');
}

export function stepsIn(window: WindowEntry[]) {
  return Array.from(windowItems(window), ({ step }) => step);
}

export function stepTypes(reader: SessionReader) {
  return Array.from(reader.stepInfos(), ({ type }) => type);
}
