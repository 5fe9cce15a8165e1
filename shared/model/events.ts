/**
 * Something that happened in a session without taking a step: a guard's decision, a review, a
 * memory write. Each area declares its own union of these.
 */
export interface EventData {
  type: string;
}

export type SessionEvent<Data extends EventData = EventData> = Data & {
  /** Rises in the order of writing. */
  id: number;
  /** The last step at that moment; -1 before the first. */
  step: number;
  line: number | null;
  time: number | null;
};

/** A record named a parent that the file lacks, so we joined it to the record before. */
export interface ChainBridged {
  type: 'chain-bridged';
  missingParent: string;
  /** A log that begins mid-conversation, or a compaction's back link, dangles without any damage. */
  at: 'start' | 'compaction' | 'message';
}
