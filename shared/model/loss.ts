import type { Diagnosis, Harm } from './diagnosis';
import type { AnalysisSummary, Finding } from './findings';
import type { GivenMark } from './given-back';
import type { BlockSummary } from './window-report';

/** Kinds of fact, roughly by how much their loss matters. */
export const FACT_KINDS = [
  'instruction',
  'file-edited',
  'task',
  'file-read',
  'error',
  'request',
  'search',
  'command',
  'url',
  'identifier',
  'figure',
] as const;

export type FactKind = (typeof FACT_KINDS)[number];

export const FATES = ['kept', 'summarized', 'lost', 'unknown'] as const;

/** `unknown`: not kept, and the summary is encrypted or missing from the log. */
export type Fate = (typeof FATES)[number];

/** Something that the model knew. An `instruction` lasts; a `request` was for one turn. */
export interface Fact {
  kind: FactKind;
  text: string;
  /** The same for every occurrence of this fact in a session. */
  key: string;
  /** Its first occurrence among the steps looked at. */
  sourceStep: number;
  line: number | null;
  lastStep: number;
  /** In how many steps it occurs. */
  count: number;
  /** From 0 to 1: how much it is likely to matter, next to others of its kind. */
  weight: number;
  /** A command whose last run failed. */
  failed?: boolean;
  /** The call is still in the window, and only its output was cleared. */
  cleared?: boolean;
}

/** The passage in which a fact lives on. */
export interface Evidence {
  /** Null for a summary that is not in the log yet. */
  step: number | null;
  text: string;
  /** The passage is in a restore note. */
  givenBack?: boolean;
}

export interface JudgedFact extends Fact {
  fate: Fate;
  evidence: Evidence | null;
  /** For a lost rule: the passage of the summary that says its opposite. */
  reversedAs?: string | undefined;
}

export type NeedReason = 'read-again' | 'searched-again' | 'fetched-again' | 'failed-again' | 'user-repeated';

/** The first step after a compaction that had to get a fact back. */
export interface Need {
  step: number;
  line: number | null;
  reason: NeedReason;
  /** Estimated size of the call with its result, or of the user's sentence. */
  tokens: number;
}

/**
 * The ranks of a loss report, most harmful first. The first three hold only lost or unknown facts.
 * `refetched` holds what the summary names, but the agent fetched again all the same.
 */
export const LOSS_GROUPS = ['needed', 'instructions', 'edited', 'refetched', 'other', 'survived'] as const;

export type LossGroup = (typeof LOSS_GROUPS)[number];

export interface RankedFact extends JudgedFact {
  group: LossGroup;
  need: Need | null;
  /** The note that holds it, if a flush saved it before the compaction. */
  savedAs: string | null;
}

export interface LossTotals {
  fates: Record<Fate, number>;
  /** Lost or unknown facts that were needed later, and what getting them back cost. */
  needed: number;
  neededTokens: number;
}

/** What became of a part of the window. `summarized` also covers a summary that we cannot read. */
export type Disposition = 'kept' | 'summarized' | 'pruned' | 'dropped' | 'added';

/** One block of the window before or after a compaction. Tokens are calibrated estimates. */
export type WindowRow = Omit<BlockSummary, 'tool'> & { disposition: Disposition };

export interface WindowRows {
  rows: WindowRow[];
  /** How many older blocks of a very long window are not listed. */
  omitted: number;
}

export interface CompactionBreakdown {
  /** Of the window before, except `added`. */
  tokens: Record<Disposition, number>;
  before: WindowRows;
  after: WindowRows;
  summary: string | null;
  previousSummary: { step: number; text: string } | null;
}

/** What became of each fact that left the window at a cut. */
export interface FactLoss {
  step: number;
  line: number | null;
  totals: LossTotals;
  facts: RankedFact[];
}

export interface CompactionLoss extends FactLoss, Diagnosis {
  /** The restore notes that followed, if any did. */
  given?: GivenMark[];
}

/** What the timeline shows of the analysis. */
export interface LossMarks {
  /** How many compactions of the whole session were harmful. */
  harmful: number;
  /** Each is null where the whole session has none. The gravest harm comes first. */
  harms: Harm[] | null;
  given: GivenMark[] | null;
}

export interface SessionAnalysis {
  summary: AnalysisSummary;
  findings: Finding[];
  losses: CompactionLoss[];
}

export const FACT_KIND_LABELS: Record<FactKind, string> = {
  instruction: 'Instruction',
  'file-edited': 'File edited',
  task: 'Open task',
  'file-read': 'File read',
  error: 'Error',
  request: 'Request',
  search: 'Search',
  command: 'Command',
  url: 'URL',
  identifier: 'Identifier',
  figure: 'Figure',
};

export const NEED_LABELS: Record<NeedReason, string> = {
  'read-again': 'read again',
  'searched-again': 'searched again',
  'fetched-again': 'fetched again',
  'failed-again': 'failed again',
  'user-repeated': 'repeated by the user',
};

export function isGone(fate: Fate): boolean {
  return fate === 'lost' || fate === 'unknown';
}

export const LOSS_GROUP_LABELS: Record<LossGroup, string> = {
  needed: 'Needed later',
  instructions: 'Instructions',
  edited: 'Files edited',
  refetched: 'Still named, but needed again',
  other: 'Everything else that left',
  survived: 'Kept or summarized',
};
