import { z } from 'zod';
import {
  type FindPage,
  type IndexState,
  MAX_QUERY_LENGTH,
  ROLES,
  type SearchPage,
  searchCursorSchema,
} from '../../model/search';
import { declareCall, filePath, sessionId, stepNumber } from '../define';

const text = z
  .string()
  .trim()
  .min(1, 'Give some text to search for.')
  .max(MAX_QUERY_LENGTH, `Search for at most ${MAX_QUERY_LENGTH} characters.`);

const filters = {
  session: sessionId.optional(),
  /** The agent's name or its format, in any letter case. */
  agent: z.string().optional(),
  /** The project's path, or its last folders. */
  project: filePath.optional(),
  role: z.enum(ROLES).optional(),
  /** Calls of this tool, and their results. */
  tool: z.string().optional(),
};
export type SearchFilters = z.infer<z.ZodObject<typeof filters>>;

export interface SearchOverview extends IndexState {
  sessions: number;
  agents: string[];
  projects: string[];
  tools: string[];
}

export const searchCalls = {
  /** How far the index is, and what the filters can be set to. */
  'search.overview': declareCall('read', {}).returns<SearchOverview>(),
  /** Hits of the phrase and then of its words: the latest session first, and its steps in order. */
  'search.all': declareCall('analysis', {
    text,
    ...filters,
    phraseOnly: z.boolean().default(false),
    limit: z.number().int().min(1).max(1000).default(100),
    perSession: z.number().int().min(1).optional(),
    after: searchCursorSchema.nullable().default(null),
  }).returns<SearchPage>(),
  /** Every occurrence of a phrase from `fromStep` to the end, and then those before it. */
  'search.inSession': declareCall('analysis', {
    id: sessionId,
    text,
    fromStep: stepNumber.default(0),
    after: stepNumber.nullable().default(null),
  }).returns<FindPage>(),
};
