import { type DayRange, isActiveIn } from '../../../shared/model/day-range';
import type { InspectedSession } from '../../../shared/model/inspect-report';
import { inspectSession } from '../../analysis/inspect-report';
import { SessionReader } from '../../store/session-reader';
import { listSessions } from '../../store/sessions';
import type { HostContext } from '../context';

/** Without `ids`, those that were active on the days. */
export type WantedSessions = DayRange & { ids?: string[] };

/** In a file of its own, so that `list` and `import` need not load every other handler. */
export function inspectReport(
  { ids, texts, ...days }: WantedSessions & { texts: boolean },
  { store }: HostContext,
): { sessions: InspectedSession[] } {
  return store.read(() => {
    const wanted = ids ?? listSessions(store).flatMap((it) => (isActiveIn(it, days) ? it.id : []));
    return { sessions: wanted.map((id) => inspectSession(new SessionReader(store, id), texts)) };
  });
}
