/** `unknown`: it may be in a summary that is encrypted or missing from the log. */
export type TraceState = 'verbatim' | 'summary' | 'gone' | 'unknown';

/** Both ends are included. */
export interface TraceSpan {
  fromStep: number;
  toStep: number;
  state: TraceState;
  /** The source lines of `fromStep` and `toStep`. */
  line: number | null;
  toLine: number | null;
  /** A step in the window at `fromStep` that holds the phrase, and the passage there. */
  holder: { step: number; line: number | null; passage: string } | null;
}

/** How far up a summary tree the phrase of one message got. */
export interface TreeTrace {
  message: number;
  step: number | null;
  /** The highest node that holds it, as `id+n`; null if even the message's own line lacks it. */
  lastHeldBy: string | null;
  /** The first node above that lacks it; null if it is in every node built so far. */
  vanishedAt: { level: number; node: string } | null;
}

export interface Trace {
  /** From the first occurrence to the last step; empty if the phrase never occurs. */
  spans: TraceSpan[];
  /** How many steps hold the phrase. */
  occurrences: number;
  /** For a session with a summary tree: the first few messages that hold the phrase. */
  tree: TreeTrace[];
}

export const TRACE_LABELS: Record<TraceState, string> = {
  verbatim: 'word for word',
  summary: 'only in a summary',
  gone: 'gone',
  unknown: 'unknown',
};

export const MAX_TRACE_CHARS = 10_000;
