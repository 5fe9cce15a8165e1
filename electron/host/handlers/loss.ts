import type { lossCalls } from '../../../shared/api/calls/loss';
import { MemscopeError } from '../../../shared/model/errors';
import { compactionBreakdown } from '../../analysis/loss/breakdown';
import { tracePhrase } from '../../analysis/trace/trace';
import { analysisSummaries, type SessionAnalysis } from '../../store/analysis/cache';
import { SessionReader } from '../../store/session-reader';
import type { HandlersFor, HostContext } from '../context';
import { recentAnalyses } from '../recent-analyses';

function analysisOf(context: HostContext, id: string): SessionAnalysis {
  return context.service(recentAnalyses).of(id);
}

export const lossHandlers: HandlersFor<typeof lossCalls> = {
  'loss.session': ({ id }, context) => analysisOf(context, id).losses,
  'loss.totals': ({ id }, context) => analysisOf(context, id).losses.map(({ facts: _, ...rest }) => rest),
  'loss.compaction': ({ id, step }, context) => {
    const loss = analysisOf(context, id).losses.find((it) => it.step === step);
    if (!loss) throw new MemscopeError('not-found', `Step ${step} is not a compaction.`);
    return loss;
  },
  'loss.breakdown': ({ id, step }, { store }) =>
    store.read(() => compactionBreakdown(new SessionReader(store, id), step)),
  'trace.phrase': ({ id, text }, { store }) =>
    store.read(() => tracePhrase(new SessionReader(store, id), text)),
  'findings.session': ({ id }, context) => analysisOf(context, id).findings,
  'findings.library': (_, { store }) => analysisSummaries(store),
};
