import {
  findGuidance,
  findNote,
  GUIDANCE,
  type NoteItem,
  noteText,
  sectionTexts,
} from '../../../../shared/model/restore-note';
import type { WindowEntry } from '../../../../shared/model/window';
import { Holdings } from '../../holdings';
import type { SessionView } from '../../session-view';
import { windowBlocks } from '../../window';
import { noteWriter, rulesWriter } from './restore-note';

/** What a hook hands to a running agent around a compaction. */

/** Claude Code and Codex cut a hook's text at about 10,000, and Codex counts bytes. */
const MAX_BYTES = 9500;

export interface Standing {
  pins: readonly string[];
  mask(text: string): string;
}

/** For the instructions of a summary that is about to be written. Empty if there is no pin and no rule. */
export function guidanceFor(view: SessionView, { pins, mask }: Standing): string {
  const { items } = rulesWriter(view)(pins.join('\n\n'), pins);
  return fitted(masked(items, mask), (kept) =>
    kept.length === 0 ? '' : [GUIDANCE, ...sectionTexts(kept)].join('\n'),
  );
}

/** The guidance, where the agent has put it into the window after the compaction at `step`. */
export function quotedGuidance(view: SessionView, step: number): string {
  return findGuidance(textFrom(view, step + 1)) ?? '';
}

/** For the compaction at `step`, or with null for one that the log does not hold yet, of which nothing is taken to stay. */
export function noteForAgent(view: SessionView, step: number | null, { pins, mask }: Standing): string {
  const { before, after } =
    step === null ? { before: view.window(), after: [] } : view.compactionWindows(step);
  const held = step === null ? '' : [...keptNotes(view, after), textFrom(view, step)].join('\n\n');
  const write = noteWriter(
    view,
    step ?? view.session.steps,
    new Holdings(before),
    new Holdings(after),
    (text) => text,
  );
  const missing = pins.filter((pin) => !held.includes(pin));
  return fitted(masked(write([held, ...missing].join('\n\n'), missing).items, mask), noteText);
}

/** Whether the log shows a note in the window after the compaction at `step`. */
export function hasLoggedNote(view: SessionView, step: number): boolean {
  return findNote(textFrom(view, step + 1)) !== null;
}

/** An earlier note may be among the messages that a compaction keeps. */
function keptNotes(view: SessionView, window: WindowEntry[]): string[] {
  return [...windowBlocks(view, window)].flatMap((block) => findNote(block.readText())?.note ?? []);
}

/** What the model has been sent from this step on. */
function textFrom(view: SessionView, step: number): string {
  const blocks = [...view.steps(step)].flatMap(({ sent, blocks }) => (sent ? blocks : []));
  return blocks.flatMap(({ text, unreadable, unsent }) => (unreadable || unsent ? [] : text)).join('\n\n');
}

function masked(items: NoteItem[], mask: Standing['mask']): NoteItem[] {
  return items.map((item) => ({ ...item, text: mask(item.text) }));
}

/** The items come weightiest first, so the last ones go. */
function fitted(items: NoteItem[], textOf: (items: NoteItem[]) => string): string {
  const text = textOf(items);
  return Buffer.byteLength(text) <= MAX_BYTES ? text : fitted(items.slice(0, -1), textOf);
}
