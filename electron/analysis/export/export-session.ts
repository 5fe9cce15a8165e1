import { setImmediate } from 'node:timers/promises';
import type { CheckedInputOf, InputOf } from '../../../shared/api/contract';
import { MemscopeError } from '../../../shared/model/errors';
import { type ExportPreview, type ExportResult, exportExtension } from '../../../shared/model/export';
import { INCIDENT_EVENT_TYPES, type IncidentRecord } from '../../../shared/model/incident';
import type { JobProgress } from '../../../shared/model/job';
import type { JobControls } from '../../support/job-controls';
import type { Machine } from '../../support/machine';
import { saveInPieces } from '../../support/save-files';
import type { SessionView } from '../session-view';
import { Excerpt } from './excerpt';
import { ExportMasker } from './export-masker';
import { htmlPage } from './report/html-page';
import { markdownPage } from './report/markdown-page';
import { lossToReport, reportOf } from './report/report';
import { ancestorsOf } from './session-masker';
import { WRITERS } from './writers';

export type ExportScope = InputOf<'share.preview'>;

export interface ExportRequest extends CheckedInputOf<'share.export'> {
  /** For a report's restore note. */
  pins?: readonly string[];
  /** Written whole or not at all. */
  path: string;
  overwrite?: boolean;
}

type Surroundings = JobControls & { machine: Machine };

const PAUSE_EVERY_MS = 50;

export async function previewExport(
  reader: SessionView,
  { compaction }: ExportScope,
  around: Surroundings,
): Promise<ExportPreview> {
  const excerpt = new Excerpt(reader, compaction);
  return previewOf(excerpt, await scan(reader, excerpt, around));
}

export async function exportSession(
  reader: SessionView,
  request: ExportRequest,
  around: Surroundings,
): Promise<ExportResult> {
  const { compaction, format, mask, path } = request;
  if (format === 'report') return exportReport(reader, request, around);
  const excerpt = new Excerpt(reader, compaction);
  const header = excerpt.header(request.step);
  const masker = mask ? await scan(reader, excerpt, around) : null;

  let done = 0;
  function* masked(): Generator<IncidentRecord> {
    for (const record of excerpt.records()) {
      if (record.type === 'step') done++;
      yield masker?.mask(record) ?? record;
    }
  }
  const pieces = WRITERS[format](
    masker ? { ...masker.mask(header), masked: masker.count } : header,
    masked(),
    (step) => Math.round(reader.sizeAt(step).total),
  );
  const pause = pauser(around, () => ({ done, total: excerpt.steps, detail: 'Writing' }));
  const bytes = await saveInPieces(path, withPauses(pieces, pause), request);
  return { ...previewOf(excerpt, masker), format, filename: exportFilename(request), bytes, masked: mask };
}

async function exportReport(
  reader: SessionView,
  request: ExportRequest,
  around: Surroundings,
): Promise<ExportResult> {
  const { format, page, pins, mask, path } = request;
  const pause = pauser(around, () => ({ done: 0, total: null, detail: 'Diagnosing' }));
  const loss = await lossToReport(
    reader,
    request.compaction ?? compactionBefore(reader, request.step),
    pause,
  );
  const compaction = request.compaction ?? loss.step;
  // It refuses a step that is no compaction.
  const excerpt = new Excerpt(reader, compaction);
  const masker = mask ? await scan(reader, excerpt, around) : null;
  const report = reportOf(reader, loss, excerpt.header(), masker, pins);
  const text = page === 'markdown' ? markdownPage(report) : htmlPage(report);
  const bytes = await saveInPieces(path, withPauses([text], pause), request);
  const filename = exportFilename({ ...request, compaction });
  return { ...previewOf(excerpt, masker), format, filename, bytes, masked: mask };
}

function compactionBefore(reader: SessionView, step: number | undefined): number | undefined {
  if (step === undefined) return undefined;
  const found = reader.compactions().findLast((compaction) => compaction.step <= step);
  if (!found) throw new MemscopeError('bad-input', `There is no compaction at or before step ${step}.`);
  return found.step;
}

export function exportFilename(
  request: Pick<ExportRequest, 'id' | 'compaction' | 'format' | 'page'>,
): string {
  const { id, compaction } = request;
  const name =
    id
      .replace(/[^a-z0-9]+/gi, '-')
      .slice(0, 40)
      .replace(/^-|-$/g, '') || 'session';
  return `${name}${compaction === undefined ? '' : `-step-${compaction}`}${exportExtension(request)}`;
}

/** A secret may be named only outside the steps that are exported, so all of them are read. */
async function scan(reader: SessionView, excerpt: Excerpt, around: Surroundings): Promise<ExportMasker> {
  const masker = new ExportMasker(around.machine, reader.session.project);
  const sessions = [...ancestorsOf(reader), reader];
  const total = sessions.reduce((sum, { session }) => sum + session.steps, excerpt.steps);
  let [done, step] = [0, 0];
  const pause = pauser(around, () => ({ done, total, detail: 'Looking for secrets' }));
  for (const session of sessions) {
    for (const one of session.steps()) {
      masker.learnStep(one);
      const preamble = session.preambleAt(one.step);
      if (preamble?.step === one.step) masker.learn(preamble.blocks.map((_, at) => preamble.textOf(at)));
      done++;
      await pause();
    }
  }
  masker.learn([excerpt.header(), reader.events(INCIDENT_EVENT_TYPES)]);
  for (const record of excerpt.records()) {
    if (record.type === 'step') [done, step] = [done + 1, record.step];
    masker.list(record, step);
    await pause();
  }
  masker.list(excerpt.header(), null);
  return masker;
}

function previewOf({ range, steps }: Excerpt, masker: ExportMasker | null): ExportPreview {
  return {
    fromStep: range.from,
    toStep: range.to,
    steps,
    secretCount: masker?.count ?? 0,
    secrets: masker?.listed ?? [],
  };
}

/** Now and then, reports progress and lets a cancel through. */
function pauser({ signal, report }: Surroundings, progress: () => JobProgress): () => Promise<void> {
  let pausedAt = Number.NEGATIVE_INFINITY;
  return async () => {
    if (performance.now() - pausedAt < PAUSE_EVERY_MS) return;
    report(progress());
    await setImmediate();
    signal.throwIfAborted();
    pausedAt = performance.now();
  };
}

async function* withPauses(pieces: Iterable<string>, pause: () => Promise<void>): AsyncGenerator<string> {
  for (const piece of pieces) {
    yield piece;
    await pause();
  }
}
