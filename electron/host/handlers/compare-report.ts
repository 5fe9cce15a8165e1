import type { ComparedSession, CompareOptions, CompareReport } from '../../../shared/model/compare';
import type { Subject } from '../../../shared/model/replay-subject';
import { entrantsOf } from '../../replay/compare/entrants';
import { overAll } from '../../replay/compare/over-all';
import type { ShrunkTarget } from '../../replay/simulation';
import { requireSession } from '../../store/sessions';
import type { HostContext } from '../context';
import compareJob from '../jobs/compare.job';
import { runToEnd } from '../local-context';

/** Compares each session in turn. It can run subjects, so it is no call: only a command reaches it. */
export async function compareSessions(
  context: HostContext,
  ids: string[],
  options: CompareOptions,
  subjects: Subject[],
  shrinkTo: ShrunkTarget,
): Promise<CompareReport> {
  const entrants = entrantsOf(subjects, shrinkTo);
  const sessions: ComparedSession[] = [];
  for (const id of ids) {
    const label = `Comparing policies${ids.length > 1 ? ` on log ${sessions.length + 1} of ${ids.length}` : ''}`;
    const comparison = await runToEnd(context, compareJob, { id, ...options, entrants }, label);
    // One shrunk log for each subject is enough, however many logs break it.
    for (const entrant of entrants)
      if (comparison.policies.some(({ name, shrunk }) => shrunk && name === entrant.name))
        entrant.shrinkTo = undefined;
    sessions.push({ session: id, path: requireSession(context.store, id).session.path, ...comparison });
  }
  const report = sessions.length === 1 ? (sessions[0] as ComparedSession) : overAll(sessions);
  return { ...report, shrunk: report.policies.find(({ shrunk }) => shrunk)?.shrunk ?? null };
}
