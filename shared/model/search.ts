import { z } from 'zod';
import type { BlockKind, Role } from './content';
import { stepNumber } from './places';
import type { Session } from './session';
import type { TextSpan } from './text-match';

export const MAX_QUERY_LENGTH = 1000;
export const MAX_FIND_MATCHES = 10_000;
/** A search reads this many steps in no time. */
export const FEW_UNINDEXED_STEPS = 500;
export const ROLES = ['user', 'assistant', 'tool', 'system'] as const satisfies Role[];

/** The first block of a step that matches. */
export interface SearchHit {
  session: string;
  step: number;
  line: number | null;
  time: number | null;
  kind: BlockKind;
  tool: string | null;
  /** One line around the match, and the matches within it. */
  snippet: string;
  marks: TextSpan[];
}

export interface SessionHits {
  session: Pick<Session, 'id' | 'title' | 'path' | 'agent' | 'project' | 'lastActivityAt'>;
  /** False for hits that hold all the words, but not as they were typed. */
  exact: boolean;
  hits: SearchHit[];
  /** The session has more hits than were asked for from each. */
  more: boolean;
}

/** Where a search goes on. It goes over the sessions once for the phrase, and again for its words. */
export const searchCursorSchema = z.object({
  exact: z.boolean(),
  session: z.string().min(1).max(1024),
  lastActivityAt: z.number().nullable(),
  step: stepNumber,
  /** The hits that this session has given so far. */
  found: z.int().min(0),
});
export type SearchCursor = z.infer<typeof searchCursorSchema>;

export interface SearchPage {
  groups: SessionHits[];
  /** Null at the end. A page also ends when its time is up, so one without hits can have a next. */
  next: SearchCursor | null;
}

export interface FindMatch {
  step: number;
  block: number;
  /** Into the block's text. */
  offset: number;
}

export interface FindPage {
  matches: FindMatch[];
  /** The step to go on at, when the time is up or there are too many; null at the end. */
  next: number | null;
}

export interface IndexState {
  steps: number;
  /** Searched all the same, but by reading each. */
  pendingSteps: number;
}

/** A session's hits can be spread over several pages. */
export function joinGroups(groups: SessionHits[]): SessionHits[] {
  const joined = new Map<string, SessionHits>();
  for (const group of groups) {
    const key = `${group.exact} ${group.session.id}`;
    joined.set(key, { ...group, hits: [...(joined.get(key)?.hits ?? []), ...group.hits] });
  }
  return [...joined.values()];
}
