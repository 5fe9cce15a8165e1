import { z } from 'zod';
import type { Session } from './session';

/** `memory` holds the agent's own notes, and `user` the user's profile. */
export const NOTE_TARGETS = ['memory', 'user'] as const;
export type NoteTarget = (typeof NOTE_TARGETS)[number];
export type NoteAction = 'add' | 'replace' | 'remove';

export const NOTE_LIMIT_CHARS: Record<NoteTarget, number> = { memory: 2200, user: 1375 };
export const NOTE_FILES: Record<NoteTarget, string> = { memory: 'MEMORY.md', user: 'USER.md' };

/** A flush is by `model` or by `rules`; `agent` is a live agent calling the tool itself. */
export type NoteAuthor = 'model' | 'rules' | 'agent' | 'person' | 'import';
export const AUTHOR_LABELS: Record<NoteAuthor | 'recorded', string> = {
  model: 'by a model',
  rules: 'rule-based',
  agent: 'by the agent',
  person: 'by hand',
  import: 'imported',
  recorded: 'recorded',
};

export function targetOfFile(name: string): NoteTarget | undefined {
  return NOTE_TARGETS.find((target) => NOTE_FILES[target].toLowerCase() === name.toLowerCase());
}

export type NoteRefusalReason = 'over-limit' | 'no-match' | 'ambiguous' | 'malformed';
export type FlushTrigger = 'compaction' | 'request' | 'session-end';

export interface NoteWritten {
  type: 'memory-write';
  action: NoteAction;
  target: NoteTarget;
  /** The entry as saved; null for a removal. */
  content: string | null;
  /** The entry that was replaced or removed. */
  previous: string | null;
  author: NoteAuthor;
  usedChars: number;
  limitChars: number;
}

export interface NoteRefused {
  type: 'memory-refused';
  /** Null where a malformed call did not say. */
  action: NoteAction | null;
  target: NoteTarget | null;
  content: string | null;
  author: NoteAuthor;
  reason: NoteRefusalReason;
  message: string;
}

export interface NotesFlushed {
  type: 'memory-flush';
  trigger: FlushTrigger;
  method: 'model' | 'rules';
  written: number;
  refused: number;
  /** Entries that the flush asked for and the notes already held. */
  alreadySaved: string[];
  /** How many of the oldest messages did not fit the flush model's context. */
  trimmedMessages: number;
  /** Why the flush failed; null if it did not. */
  error: string | null;
}

/** An agent's own notes file as an importer found it. Shown, and never merged into our lists. */
export interface NotesSnapshot {
  type: 'memory-snapshot';
  target: NoteTarget;
  /** The file that was read. */
  path: string;
  /** See `parseNotes`. */
  entries: string[];
  /** The agent's own limit, where it is known. */
  limitChars: number | null;
}

export type MemoryEvent = NoteWritten | NoteRefused | NotesFlushed;
export const MEMORY_EVENT_TYPES = ['memory-write', 'memory-refused', 'memory-flush'] as const;

/** What was saved from a read-only session stands in the notes' history alone. */
export function takesEvents({ origin }: Session): boolean {
  return origin !== 'imported' && origin !== 'demo';
}

/** Where in which session a note came from; both null for one that no session gave. */
export interface NotePlace {
  sessionId: string | null;
  step: number | null;
}

export interface Note extends NotePlace {
  id: number;
  content: string;
  author: NoteAuthor;
}

export interface NoteList {
  target: NoteTarget;
  entries: Note[];
  usedChars: number;
  limitChars: number;
}

export interface NoteHistoryEntry extends NotePlace {
  id: number;
  time: number;
  change: NoteWritten | NoteRefused;
}

/** What the `memory` tool answers. */
export interface NoteOutcome {
  status: 'written' | 'unchanged' | 'refused';
  message: string;
}

export const memorySettingsSchema = z.object({
  flushBeforeCompaction: z.boolean().default(true),
  /** A session that ends is flushed if it had at least this many user turns. Zero is never. */
  sessionEndTurns: z.number().int().min(0).max(10_000).default(6),
});

export type MemorySettings = z.output<typeof memorySettingsSchema>;

const ENTRY_SEPARATOR = '\n§\n';
export const SEPARATOR_LINE = /^[ \t\uFEFF]*§[ \t]*$/m;

/** The entries of a `MEMORY.md` or `USER.md`, which a line holding only `§` parts. */
export function parseNotes(text: string): string[] {
  return text
    .replaceAll('\r\n', '\n')
    .split(SEPARATOR_LINE)
    .map((entry) => entry.trim())
    .filter(Boolean);
}

export function renderNotes(entries: readonly string[]): string {
  return entries.join(ENTRY_SEPARATOR);
}

/** What a list costs against its limit: the code points of its file, separators included. */
export function noteChars(entries: readonly string[]): number {
  return Array.from(renderNotes(entries)).length;
}

/** The entries that a session's events had saved by `step`, and had not since replaced or removed. */
export function savedNotes(events: Iterable<MemoryEvent & { step: number }>, step = Infinity): string[] {
  const saved = new Set<string>();
  for (const event of events) {
    if (event.step > step) continue;
    if (event.type === 'memory-flush') for (const entry of event.alreadySaved) saved.add(entry);
    if (event.type !== 'memory-write') continue;
    if (event.previous !== null) saved.delete(event.previous);
    if (event.content !== null) saved.add(event.content);
  }
  return [...saved];
}

/** One mark of a session's memory lane. */
export interface MemoryMark {
  step: number;
  line: number | null;
  outcome: 'written' | 'refused' | 'flushed' | 'failed' | 'unanswered';
  /** `recorded` is a call of the agent's own `memory` tool, found in its log. */
  author: NoteAuthor | 'recorded';
  /** Such as "Added to USER.md". */
  title: string;
  content: string | null;
  /** Why it was refused, or failed. */
  reason: string | null;
}

export type SessionSnapshot = NotesSnapshot & { sessionId: string; time: number | null };

const PAST_TENSE: Record<NoteAction, string> = {
  add: 'Added to',
  replace: 'Replaced in',
  remove: 'Removed from',
};

export function changeTitle({ type, action, target }: NoteWritten | NoteRefused): string {
  const file = target === null ? 'the notes' : NOTE_FILES[target];
  return type === 'memory-write' ? `${PAST_TENSE[action]} ${file}` : `Refused by ${file}`;
}

export function flushSummary(flush: Omit<NotesFlushed, 'type'>): string {
  const { written, refused, alreadySaved, trimmedMessages } = flush;
  const counts = { written, refused, 'already saved': alreadySaved.length };
  const parts = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  const trimmed = trimmedMessages > 0 ? `; the ${trimmedMessages} oldest messages did not fit` : '';
  return (parts.join(', ') || 'nothing to save') + trimmed;
}
