import { ANALYSIS_VERSION } from '../../analysis/diagnosis/version';
import { staleSessions } from '../../store/analysis/cache';
import { AnalysisSchedule } from '../analysis-schedule';
import type { HostContext, Service } from '../context';
import analyseJob from '../jobs/analyse.job';
import { lookout } from '../lookout';
import { mayPass } from '../reply';

const LOOK_INTERVAL_MS = 800;

/** Keeps every session's loss and findings current, with one background job at a time. */
export default function startAnalysis({ store, jobs }: HostContext): Service {
  const schedule = new AnalysisSchedule();
  const looks = lookout(async () => {
    const { due, waiting } = schedule.take(staleSessions(store, ANALYSIS_VERSION), performance.now());
    if (due.length === 0) return waiting ? LOOK_INTERVAL_MS : null;
    const job = jobs.start(analyseJob, { ids: due }, { label: 'Analysing sessions', background: true });
    const { result, error } = await jobs.settled(job);
    schedule.finished(result ?? {}, performance.now());
    if (mayPass(error)) schedule.retryLater(due, performance.now());
    return LOOK_INTERVAL_MS;
  });

  looks.after(LOOK_INTERVAL_MS);
  return { onStoreChanged: () => looks.after(LOOK_INTERVAL_MS), close: looks.close };
}
