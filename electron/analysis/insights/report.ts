import type { Breakdown, InsightGroup, InsightItem, Insights } from '../../../shared/model/insights';
import {
  addSpending,
  CARRIED_KINDS,
  costOf,
  type ItemKind,
  noSpending,
  type StoredSlice,
} from '../../../shared/model/usage';
import { groupedBy } from '../../support/lists';
import { recurringIn } from './recurring';
import type { Scope } from './scope';
import { suggestionsFor } from './suggestions';

const ITEMS = 15;
const COMPACTIONS = 5;
const RECURRENCES = 8;
const SESSIONS = 100;
const ALL = -1;

export function insightsReport(scope: Scope, pending: number): Insights {
  const groups = (field: 'day' | 'project' | 'agent' | 'model'): InsightGroup[] =>
    Array.from(
      groupedBy(scope.slices, (slice) => slice[field]),
      ([name, slices]) => ({ name, ...totalsOf(slices) }),
    ).sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.inputTokens - a.inputTokens);
  const choices = (field: 'project' | 'agent' | 'model'): string[] =>
    [...new Set(scope.all.map((slice) => slice[field]))].filter((name) => name !== null).sort();
  const figures = {
    totals: totalsOf(scope.slices),
    carrying: Object.fromEntries(
      CARRIED_KINDS.map((kind) => [kind, scope.largest(kind, ITEMS)]),
    ) as Insights['carrying'],
    cacheMisses: scope.largest('miss', ALL) as Insights['cacheMisses'],
  };
  const recurring = recurringIn(scope);
  return {
    totals: figures.totals,
    pending,
    suggestions: suggestionsFor(scope, figures, recurring),
    days: groups('day').sort((a, b) => ((a.name ?? '') < (b.name ?? '') ? -1 : 1)),
    projects: groups('project'),
    agents: groups('agent'),
    models: groups('model').filter(({ calls, unloggedCalls }) => calls + unloggedCalls > 0),
    carrying: figures.carrying,
    unusedTools: unusedTools(scope),
    cacheMisses: figures.cacheMisses,
    compactions: scope.library
      .worstCompactions(scope.keys, COMPACTIONS)
      .map(({ slice, ...compaction }) => ({ ...scope.placeOf(slice), ...compaction })),
    harms: scope
      .largest('harm', ALL)
      .map((harm) => ({
        ...harm,
        costUsd: null,
        sessions: scope.sessionsIn(scope.partsOf('harm', harm.name)),
      }))
      .sort((a, b) => b.sessions - a.sessions) as Insights['harms'],
    recurring: recurring.slice(0, RECURRENCES).map(({ mishaps: _, ...recurrence }) => recurrence),
    choices: { project: choices('project'), agent: choices('agent'), model: choices('model') },
  };
}

/** The sessions behind an item, or else behind the totals. */
export function breakdownOf(scope: Scope, item?: { kind: ItemKind; name: string }): Breakdown {
  const parts = item
    ? scope.partsOf(item.kind, item.name)
    : scope.slices.map((slice) => ({
        slice: slice.key,
        step: slice.step,
        tokens: slice.inputTokens,
        costUsd: costOf(slice),
      }));
  return scope.breakdown(parts, SESSIONS);
}

function totalsOf(slices: StoredSlice[]): Insights['totals'] {
  const sum = noSpending();
  const sessions = new Set<number>();
  for (const slice of slices) {
    addSpending(sum, slice);
    sessions.add(slice.session);
  }
  return { sessions: sessions.size, ...sum, costUsd: costOf(sum) };
}

function unusedTools(scope: Scope): InsightItem[] | null {
  const sent = scope.largest('definition', ALL);
  if (sent.length === 0) return null;
  // A session whose log has no definitions may still have called one.
  const isCalled = (name: string): boolean => scope.partsOf('tool', name).length > 0;
  return sent.filter(({ name, count }) => count === 0 && !isCalled(name));
}
