import type { Recurrence } from '../../../shared/model/insights';
import type { InSlice, Mishap } from '../../../shared/model/usage';
import { groupedBy } from '../../support/lists';
import { type Scope, sumOf } from './scope';

const TOPICS = 40;
export const EVIDENCE_SHOWN = 5;

export interface Recurring extends Recurrence {
  mishaps: InSlice<Mishap>[];
}

/** The most widespread first. It takes two sessions, or three for a failure that has no remedy. */
export function recurringIn(scope: Scope): Recurring[] {
  const topics = groupedBy(scope.library.recurring(scope.keys, TOPICS), ({ topic }) => topic);
  return [...topics.values()]
    .map((mishaps): Recurring => {
      const { kind, text, remedy } = typical(scope, mishaps);
      // One call answers all the sentences of a message.
      const once = [...new Map(mishaps.map((one) => [`${one.slice} ${one.step}`, one])).values()];
      const { evidence } = scope.breakdown(once, EVIDENCE_SHOWN);
      const sessions = scope.sessionsIn(mishaps);
      return { kind, text, remedy, sessions, count: once.length, ...sumOf(once), evidence, mishaps };
    })
    .filter(({ sessions, remedy }) => sessions > (remedy === null ? 2 : 1))
    .sort((a, b) => b.sessions - a.sessions || b.count - a.count || b.tokens - a.tokens);
}

/** The commonest wording, and of those the shortest. A failure's remedy must have worked in two sessions. */
function typical(scope: Scope, mishaps: InSlice<Mishap>[]): Mishap {
  const [best] = Array.from(
    groupedBy(mishaps, ({ remedy }) => remedy),
    ([remedy, alike]) => ({
      mishap: alike[0] as Mishap,
      sessions: remedy === null ? 0 : scope.sessionsIn(alike),
    }),
  ).sort((a, b) => b.sessions - a.sessions || a.mishap.text.length - b.mishap.text.length);
  const { mishap, sessions } = best as { mishap: Mishap; sessions: number };
  return mishap.kind === 'failure' && sessions < 2 ? { ...mishap, remedy: null } : mishap;
}
