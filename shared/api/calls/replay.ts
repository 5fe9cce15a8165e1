import { z } from 'zod';
import { type Comparison, compareOptionsShape } from '../../model/compare';
import type { Job } from '../../model/job';
import { type Run, replaySpecSchema } from '../../model/replay';
import type { EngineFrame, EngineTrack } from '../../model/replay-engine';
import { type SeedRun, seedsSchema } from '../../model/replay-seeds';
import { type SubjectRecording, subjectSettingsSchema } from '../../model/replay-subject';
import { declareCall, filePath, sessionId, stepNumber, stepSpan } from '../define';

/** Names a folder, so it can hold nothing that leads out of one. */
export const runId = z.string().regex(/^[a-z0-9-]{1,64}$/, 'This is not the id of a replay.');

export const subjectRequest = { file: filePath, spec: replaySpecSchema, settings: subjectSettingsSchema };

export const replayCalls = {
  /** Newest first. */
  'replay.list': declareCall('read', {}).returns<Run[]>(),
  'replay.run': declareCall('read', { id: runId }).returns<Run>(),
  /** For each invariant, how many checks had been made by the end of a step. */
  'replay.checks': declareCall('read', { id: runId, step: stepNumber }).returns<Record<string, number>>(),
  /** These three are for the engine's policies. */
  'replay.engineFrame': declareCall('analysis', { id: runId, step: stepNumber }).returns<EngineFrame>(),
  'replay.engineTrack': declareCall('analysis', { id: runId, ...stepSpan }).returns<EngineTrack>(),
  'replay.commitsAround': declareCall('analysis', { id: runId, step: stepNumber }).returns<
    Record<'before' | 'after', number | null>
  >(),
  'replay.subjectRecording': declareCall('analysis', { id: runId }).returns<SubjectRecording>(),
  /** The run goes at full speed and is recorded; a page plays the recording, also while it grows. */
  'replay.start': declareCall('write', {
    spec: replaySpecSchema,
    seeds: seedsSchema.optional(),
  }).returns<Run>(),
  /** The seeds of a sweep that have ended. */
  'replay.seeds': declareCall('read', { id: runId }).returns<SeedRun[]>(),
  /** It runs code, so no door passes it on: only the desktop shell calls it, for `shell.replaySubject`. */
  'replay.startSubject': declareCall('write', subjectRequest).returns<Run>(),
  /** Runs a session through several policies. Nothing is stored. */
  'replay.compare': declareCall('write', { id: sessionId, ...compareOptionsShape }).returns<
    Job<Comparison>
  >(),
  'replay.stop': declareCall('write', { id: runId }).returns<void>(),
  'replay.delete': declareCall('write', { id: runId }).returns<void>(),
};
