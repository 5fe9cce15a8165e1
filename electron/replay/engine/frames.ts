import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAt } from '../write-at';

export const RUN_STORE_FILE = 'engine.sqlite';
const FRAMES_FILE = 'frames.bin';
const FIELDS = [
  'time',
  'tokens',
  'messages',
  'triggerTokens',
  'targetTokens',
  'rotations',
  'lastEventId',
] as const;
const CELL_BYTES = Float64Array.BYTES_PER_ELEMENT;
const ROW_BYTES = FIELDS.length * CELL_BYTES;

/** The session at the end of a step. The run's store has the events, but numbers its steps in its own way. */
export type Frame = Record<(typeof FIELDS)[number], number>;

export class FrameWriter {
  private unsaved: Frame[] = [];
  private firstUnsavedStep = 0;

  /** For the next step, or once more for the latest. */
  set(step: number, frame: Frame): void {
    if (this.unsaved.length === 0) this.firstUnsavedStep = step;
    this.unsaved[step - this.firstUnsavedStep] = frame;
  }

  save(folder: string): void {
    const rows = Float64Array.from(this.unsaved.flatMap((frame) => FIELDS.map((field) => frame[field])));
    writeAt(join(folder, FRAMES_FILE), this.firstUnsavedStep * ROW_BYTES, rows);
    this.unsaved = [];
  }
}

export function readFrames(folder: string): Frame[] {
  const bytes = readFileSync(join(folder, FRAMES_FILE));
  const frameAt = (start: number): unknown =>
    Object.fromEntries(FIELDS.map((field, place) => [field, bytes.readDoubleLE(start + place * CELL_BYTES)]));
  return Array.from({ length: bytes.length / ROW_BYTES }, (_, step) => frameAt(step * ROW_BYTES) as Frame);
}
