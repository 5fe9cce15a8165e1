import type { InsightFilters, Insights } from '../../../shared/model/insights';
import { usageMethod } from '../../analysis/insights/method';
import { insightsReport } from '../../analysis/insights/report';
import { Scope } from '../../analysis/insights/scope';
import { isWanted } from '../../analysis/session-filter';
import { listSessions } from '../../store/sessions';
import type { Store } from '../../store/store';
import { relativesOf, unmeasuredSessions, usageLibrary, withSubagents } from '../../store/usage/read';
import type { HostContext } from '../context';
import { runToEnd } from '../local-context';

/** In a file of its own, so that a command over stored figures loads neither the prices nor the analysis. */

export const MEASURE_LABEL = 'Adding up usage';

export function scopeOf(store: Store, filters: InsightFilters): Scope {
  const { session } = filters;
  return new Scope(
    usageLibrary(store),
    filters,
    session === undefined ? null : withSubagents(store, session),
  );
}

export function storedInsights(store: Store, filters: InsightFilters): Insights {
  return store.read(() => insightsReport(scopeOf(store, filters), pendingIn(store, filters)));
}

/** Measures first whatever is new, where a screen shows what it has meanwhile. */
export async function wholeInsights(context: HostContext, filters: InsightFilters): Promise<Insights> {
  const { store } = context;
  const stored = store.read(
    () => !needsMeasuring(store, filters) && insightsReport(scopeOf(store, filters), 0),
  );
  if (stored) return stored;
  const { default: measureJob } = await import('../jobs/measure.job');
  await runToEnd(context, measureJob, { session: filters.session }, MEASURE_LABEL);
  return storedInsights(store, filters);
}

/** A project or an agent that no session has gives an empty report, whatever is measured. */
function needsMeasuring(store: Store, filters: InsightFilters): boolean {
  return pendingIn(store, filters) > 0 && listSessions(store).some((session) => isWanted(session, filters));
}

function pendingIn(store: Store, { session }: InsightFilters): number {
  const among = session === undefined ? null : relativesOf(store, session);
  return unmeasuredSessions(store, usageMethod(), among).length;
}
