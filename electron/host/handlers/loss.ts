import type { lossCalls } from '../../../shared/api/calls/loss';
import type { Harm } from '../../../shared/model/diagnosis';
import { MemscopeError } from '../../../shared/model/errors';
import type { CompactionLoss } from '../../../shared/model/loss';
import { compactionBreakdown } from '../../analysis/diagnosis/breakdown';
import { digestOf } from '../../analysis/diagnosis/digest';
import { explainStep, stepAtLine } from '../../analysis/diagnosis/explain';
import { followsClearing, lossReport } from '../../analysis/diagnosis/loss-report';
import { marksWithin } from '../../analysis/diagnosis/marks';
import { restoreNoteAt } from '../../analysis/diagnosis/note/restore-note';
import { sessionLoss } from '../../analysis/diagnosis/session-loss';
import { sessionMasker } from '../../analysis/export/session-masker';
import { refreshedFindings, sessionFindings } from '../../analysis/findings/findings';
import { tracePhrase } from '../../analysis/trace/trace';
import { type AnalysisView, analysisSummaries } from '../../store/analysis/cache';
import { pinsInForce } from '../../store/pins';
import type { SessionReader } from '../../store/session-reader';
import { treeTexts } from '../../store/tree/tree-texts';
import type { HandlersFor, HostContext } from '../context';
import opinionJob from '../jobs/opinion.job';
import { recentAnalyses } from '../recent-analyses';
import { reading } from './reading';

function analysisOf(context: HostContext, id: string): AnalysisView {
  return context.service(recentAnalyses).of(id);
}

function lossView(losses: CompactionLoss[]): Pick<AnalysisView, 'lossAt'> {
  const byStep = new Map(losses.map((loss) => [loss.step, loss]));
  return { lossAt: (step) => byStep.get(step) };
}

function summaryBefore(reader: SessionReader, step: number | undefined): number | null {
  // Reading the step refuses one that the session does not have.
  const last = step === undefined ? Infinity : reader.lazyStep(step).step;
  return reader.compactions().findLast((one) => one.kind === 'summary' && one.step <= last)?.step ?? null;
}

function maskOf(reader: SessionReader): (text: string) => string {
  const masker = sessionMasker(reader);
  return (text) => masker.mask(text);
}

/** A long session that is still being analysed can be explained without its harms. */
function knownHarms(context: HostContext, id: string): Harm[] {
  try {
    return analysisOf(context, id)
      .totals()
      .flatMap(({ harms }) => harms);
  } catch (error) {
    if (error instanceof MemscopeError && error.kind === 'pending') return [];
    throw error;
  }
}

export const lossHandlers: HandlersFor<typeof lossCalls> = {
  'loss.report': reading((reader, { id, step, fresh }, context) => {
    if (step !== undefined && !reader.compactionAt(step))
      throw new MemscopeError('not-found', `Step ${step} is not a compaction.`);
    const steps =
      step === undefined
        ? reader.compactions().map((compaction) => compaction.step)
        : [...(followsClearing(reader, step) ? [step - 1] : []), step];
    const analysis = fresh ? lossView(sessionLoss(reader)) : analysisOf(context, id);
    const losses = steps.flatMap((at) => analysis.lossAt(at) ?? []);
    if (losses.length < steps.length)
      throw new MemscopeError('pending', 'This compaction is new. Its losses will appear here.');
    return lossReport(reader, losses);
  }),
  'loss.marks': ({ id, fromStep, toStep }, context) =>
    marksWithin(analysisOf(context, id).totals(), fromStep, toStep),
  'loss.totals': ({ id, step }, context) =>
    analysisOf(context, id)
      .totals()
      .filter((loss) => step === undefined || [loss, ...loss.harms].some((one) => one.step === step)),
  'loss.compactionBefore': reading((reader, { step }) => {
    const found = step !== undefined && reader.compactionAt(step) ? step : summaryBefore(reader, step);
    if (found !== null) return found;
    throw new MemscopeError(
      'not-found',
      `This session has no summary${step === undefined ? '' : ` at or before step ${step}`}.`,
    );
  }),
  'loss.explain': reading((reader, { id, step: asked, line, fresh }, context) => {
    const at = asked ?? (line === undefined ? undefined : stepAtLine(reader, line));
    if (at === undefined)
      throw new MemscopeError('bad-input', 'Name the step to explain, with --step or --line.');
    const place = reader.lazyStep(at);
    const harms = fresh ? sessionLoss(reader).flatMap((loss) => loss.harms) : knownHarms(context, id);
    return { step: at, line: place.line, sources: explainStep(reader, at, harms) };
  }),
  'loss.note': reading((reader, { id, step: asked }, { store }) => {
    const step = summaryBefore(reader, asked);
    if (step === null) return { step, text: '', items: [] };
    const pins = pinsInForce(store, { sessionId: id });
    return { step, ...restoreNoteAt(reader, step, maskOf(reader), pins) };
  }),
  'loss.digest': reading((reader, { step }) => ({ digest: digestOf(reader, step, maskOf(reader)).text })),
  'loss.opinion': (at, { jobs }) => jobs.start(opinionJob, at, { label: 'Asking for a second opinion' }),
  'loss.breakdown': reading((reader, { step }) => compactionBreakdown(reader, step)),
  'trace.phrase': reading((reader, { text }) => tracePhrase(reader, text, treeTexts(reader))),
  'check.report': reading((reader, { id, fresh }, context) => {
    const findings = fresh
      ? sessionFindings(reader)
      : refreshedFindings(reader, analysisOf(context, id).findings());
    return { findings: findings.map((finding) => ({ session: id, ...finding })) };
  }),
  'findings.library': (_, { store }) => analysisSummaries(store),
};
