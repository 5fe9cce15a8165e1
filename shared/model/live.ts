import { z } from 'zod';
import type { RankedFact } from './loss';

export const liveSettingsSchema = z.object({
  /** Sessions that the agents write from now on appear without being opened. */
  agentFolders: z.boolean().default(true),
  notify: z.boolean().default(true),
});

export type LiveSettings = z.output<typeof liveSettingsSchema>;

/** A compaction that happened in a log while it was followed. */
export interface LiveCompaction {
  sessionId: string;
  step: number;
}

export interface LiveStatus {
  settings: LiveSettings;
  /** The files and folders that were opened, the latest first. */
  paths: string[];
  /** The latest few, oldest first. */
  compactions: LiveCompaction[];
  /** Followed logs whose last change could not be read. */
  problems: { path: string; message: string }[];
}

const LOSSES_NAMED = 3;
const LOSS_LENGTH = 80;

/** A compaction's top losses, short enough for a notification. `facts` are ranked. */
export function lossNotice(facts: Pick<RankedFact, 'fate' | 'text'>[]): string {
  const lost = facts.filter(({ fate }) => fate === 'lost');
  if (lost.length === 0) {
    const isUnknown = facts.some(({ fate }) => fate === 'unknown');
    return isUnknown ? 'Its summary cannot be read, so its losses are unknown.' : 'No loss was found.';
  }
  const named = lost.slice(0, LOSSES_NAMED).map(({ text }) => {
    const characters = Array.from(text.replace(/\s+/g, ' '));
    return `“${characters.slice(0, LOSS_LENGTH).join('')}${characters.length > LOSS_LENGTH ? '…' : ''}”`;
  });
  const more = lost.length - named.length;
  return `Lost: ${named.join(', ')}${more > 0 ? `, and ${more} more.` : ''}`;
}
