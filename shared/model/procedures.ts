import type { StepRange } from './window';

/** In tokens. These are what a model is told; see `accepted`. */
export const LEARN_LIMITS = {
  segment: 98_304,
  context: 262_144,
  summary: 8192,
  description: 128,
  whenToUse: 512,
  content: 2048,
};
export type LearnLimits = typeof LEARN_LIMITS;

export const MAX_TRAJECTORY_FILE_BYTES = 20 * 1024 * 1024;
export const PROCEDURES_FOLDER = 'procedures/';
export const TRAJECTORIES_FOLDER = 'session/trajectories/';

/** Models count poorly, so what they write may run a tenth over. */
export function accepted(limit: number): number {
  return Math.floor((limit * 11) / 10);
}

export const TEXT_FIELDS = ['description', 'whenToUse', 'content'] as const;
export type ProcedureTexts = Record<(typeof TEXT_FIELDS)[number], string>;
export const TEXT_LABELS: Record<keyof ProcedureTexts, string> = {
  description: 'Description',
  whenToUse: 'When to use',
  content: 'Steps',
};

export type LearnMethod = 'model' | 'rules';

export interface ProcedureVersion extends ProcedureTexts {
  version: number;
  author: LearnMethod | 'person';
  updatedAt: number;
}

export interface ProcedureOrigin {
  /** The trajectory's path. */
  source: string;
  /** Null for a plain file, which has no steps either. */
  sessionId: string | null;
  steps: StepRange[];
}

export interface Procedure extends ProcedureVersion {
  filename: string;
  path: string;
  /** The paths of the trajectories that it was learned from, each once. */
  sources: string[];
  origins: ProcedureOrigin[];
}

export type ProcedureIndex = 'when_to_use' | 'when_to_use_content';

export interface LearnJob {
  requestId: string;
  /** The name of the copy, under `session/trajectories/`. */
  trajectory: string;
  sessionId: string | null;
  state: 'running' | 'done' | 'failed' | 'cancelled';
  /** It stopped part of the way, and can be resumed at `nextSegment`. */
  incomplete: boolean;
  error: string | null;
  method: LearnMethod;
  segments: number;
  nextSegment: number;
  /** Over all its runs. */
  modelCalls: number;
  startedAt: number;
  /** The procedures that it created or revised, and that still exist. */
  filenames: string[];
  /** Those that held its lessons already, so that it left them alone. */
  known: string[];
}

export interface LearnCall {
  id: number;
  tool: string;
  /** JSON, cut short if long. */
  input: string;
  output: string;
  failed: boolean;
}

export interface LearnSegment {
  number: number;
  /** In UTF-16 units of the trajectory. */
  start: number;
  length: number;
  fromStep: number | null;
  toStep: number | null;
  /** The rolling summary after this segment; null until it is complete. */
  summary: string | null;
}

export interface LearnResult extends Pick<LearnJob, 'requestId' | 'trajectory' | 'method' | 'segments'> {
  /** Those of this run alone. */
  modelCalls: number;
  /** The request had already finished, so nothing was done. */
  repeated: boolean;
  summary: string;
  /** What the job created or revised, as it stands now. */
  procedures: Procedure[];
  /** The names of those that held its lessons already. */
  known: string[];
}

/** `notes` is MEMORY.md and USER.md; `json` and `skills` are two forms of the procedures. */
export const MEMORY_EXPORT_FORMATS = ['notes', 'json', 'skills', 'trajectories'] as const;
export type MemoryExportFormat = (typeof MEMORY_EXPORT_FORMATS)[number];
