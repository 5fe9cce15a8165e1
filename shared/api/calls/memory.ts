import { z } from 'zod';
import type { Job } from '../../model/job';
import {
  type MemoryMark,
  type MemorySettings,
  memorySettingsSchema,
  NOTE_TARGETS,
  type NoteHistoryEntry,
  type NoteList,
  type NoteOutcome,
  type NotesFlushed,
  type SessionSnapshot,
} from '../../model/memory';
import {
  type LearnCall,
  type LearnJob,
  type LearnResult,
  type LearnSegment,
  MEMORY_EXPORT_FORMATS,
  type Procedure,
  type ProcedureVersion,
} from '../../model/procedures';
import { atOptionalStep, declareCall, filePath, sessionId, stepNumber } from '../define';

const text = z.string().max(1_000_000);
const filename = z.string().max(1024);
const requestId = z.string().min(1).max(200);
const target = z.enum(NOTE_TARGETS);

export const memoryCalls = {
  'memory.settings': declareCall('read', {}).returns<MemorySettings>(),
  'memory.setSettings': declareCall('write', { settings: memorySettingsSchema }).returns<void>(),

  'memory.notes': declareCall('read', {}).returns<NoteList[]>(),
  /** Newest first. */
  'memory.noteHistory': declareCall('read', {
    limit: z.number().int().min(1).max(100_000).default(200),
  }).returns<NoteHistoryEntry[]>(),
  /** The latest that an importer saw of each of an agent's own files. */
  'memory.snapshots': declareCall('read', {}).returns<SessionSnapshot[]>(),
  /** A person's edit. `previous` is a whole entry; null adds, and a null `content` removes. */
  'memory.editNote': declareCall('write', {
    target,
    previous: text.nullable(),
    content: text.nullable(),
  }).returns<NoteOutcome>(),
  /** A live agent's call of the `memory` tool, with its arguments as the model wrote them. */
  'memory.callTool': declareCall('write', {
    input: z.unknown(),
    id: sessionId.optional(),
  }).returns<NoteOutcome>(),
  /** Returns how many entries were new. */
  'memory.importNotes': declareCall('write', { target, text }).returns<number>(),
  /** Flushes the window after `step`, by default the last. */
  'memory.flush': declareCall('write', atOptionalStep).returns<Job<NotesFlushed>>(),
  'memory.marks': declareCall('analysis', { id: sessionId }).returns<MemoryMark[]>(),

  /** Best first; with no query, latest first. `total` counts the whole library. */
  'memory.procedures': declareCall('read', {
    query: z.string().max(10_000).default(''),
    index: z.enum(['all', 'when_to_use', 'when_to_use_content']).default('all'),
    limit: z.number().int().min(1).max(100_000).default(20),
    typing: z.boolean().default(false),
  }).returns<{ total: number; procedures: Procedure[] }>(),
  'memory.procedure': declareCall('read', { filename }).returns<
    Procedure & { versions: ProcedureVersion[] }
  >(),
  /** A null `expectedVersion` creates. Returns the new version. */
  'memory.saveProcedure': declareCall('write', {
    filename,
    expectedVersion: z.number().int().min(1).nullable(),
    texts: z.object({ description: text, whenToUse: text, content: text }),
  }).returns<number>(),
  'memory.deleteProcedure': declareCall('write', { filename }).returns<void>(),

  /** `session` names one in the store, or with `path` one in that log. With neither, it resumes. */
  'memory.learn': declareCall('write', {
    requestId,
    path: filePath.optional(),
    session: sessionId.optional(),
    name: filename.optional(),
  }).returns<Job<LearnResult>>(),
  'memory.cancelLearning': declareCall('write', { requestId }).returns<void>(),
  'memory.learnJobs': declareCall('read', {}).returns<LearnJob[]>(),
  'memory.learnSegments': declareCall('read', { requestId }).returns<LearnSegment[]>(),
  'memory.learnCalls': declareCall('read', { requestId, segment: stepNumber }).returns<LearnCall[]>(),

  /** Returns the files written. */
  'memory.export': declareCall('analysis', {
    folder: filePath,
    formats: z.array(z.enum(MEMORY_EXPORT_FORMATS)).min(1),
    overwrite: z.boolean().default(false),
  }).returns<string[]>(),
};
