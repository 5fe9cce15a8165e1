import type { AnalysisSummary, Finding } from '../../../shared/model/findings';
import type { CompactionLoss, SessionAnalysis } from '../../../shared/model/loss';
import type { Store } from '../store';
import { IS_SHOWN } from '../twins';

/** Which state of which session an analysis is of, and by which method. */
export interface AnalysisStamp {
  key: number;
  revision: number;
  version: number;
}

/** The sessions whose analysis is missing or out of date, newest first. */
export function staleSessions(store: Store, version: number): { id: string; revision: number }[] {
  const sql = `SELECT id, s.revision FROM sessions s LEFT JOIN analyses ON analyses.session = s.key
    WHERE (analyses.revision IS NOT s.revision OR analyses.version IS NOT ?) AND ${IS_SHOWN} ORDER BY key DESC`;
  return store.all(sql, version);
}

/** One session's analysis, of which a caller reads only the part that it shows. */
export interface AnalysisView {
  findings(): Finding[];
  totals(): Omit<CompactionLoss, 'facts'>[];
  lossAt(step: number): CompactionLoss | undefined;
}

/** Marks a first analysis of which only some losses are written. */
const UNFINISHED = -1;

/** Does nothing for a session that has been deleted meanwhile. */
export function saveLosses(store: Store, key: number, losses: CompactionLoss[]): void {
  const rows = losses.map(({ step, line, totals, facts, ...diagnosis }) => [
    step,
    line,
    JSON.stringify(totals),
    JSON.stringify(facts),
    JSON.stringify(diagnosis),
  ]);
  store.write(() => {
    const sql = `INSERT OR IGNORE INTO analyses (session, revision, version, summary)
      SELECT key, ${UNFINISHED}, ${UNFINISHED}, 'null' FROM sessions WHERE key = ?`;
    store.run(sql, key);
    const insert = store.statement(
      `INSERT OR REPLACE INTO analysis_losses (session, step, line, totals, facts, diagnosis)
       SELECT session, ?, ?, ?, ?, ? FROM analyses WHERE session = ?`,
    );
    for (const row of rows) insert.run(...row, key);
  });
}

/** A session never loses a compaction, so the new losses cover all the old ones. */
export function saveAnalysis(
  store: Store,
  { key, revision, version }: AnalysisStamp,
  { summary, findings, losses }: SessionAnalysis,
): void {
  store.write(() => {
    saveLosses(store, key, losses);
    const sql = 'UPDATE analyses SET revision = ?, version = ?, summary = ? WHERE session = ?';
    store.run(sql, revision, version, JSON.stringify(summary), key);
    store.run(
      'INSERT OR REPLACE INTO analysis_findings SELECT session, ? FROM analyses WHERE session = ?',
      JSON.stringify(findings),
      key,
    );
  });
}

type LossColumn = 'step' | 'line' | 'totals' | 'facts';
type LossRow = Pick<CompactionLoss, LossColumn> & { diagnosis: Omit<CompactionLoss, LossColumn> };

function withDiagnosis({ diagnosis, ...row }: LossRow): CompactionLoss {
  return { ...row, ...diagnosis };
}

/** The latest finished analysis by this method, which may be of an earlier revision. */
export function storedAnalysis(
  store: Store,
  key: number,
  version: number,
): (AnalysisView & { revision: number; failure: string | null }) | null {
  const sql = `SELECT revision, summary ->> 'failure' AS failure FROM analyses WHERE session = ? AND version = ?`;
  const row = store.get<{ revision: number; failure: string | null }>(sql, key, version);
  if (!row) return null;
  return {
    ...row,
    findings: () =>
      store.json<Finding[]>('SELECT findings FROM analysis_findings WHERE session = ?', key) ?? [],
    totals() {
      const sql = 'SELECT step, line, totals, diagnosis FROM analysis_losses WHERE session = ? ORDER BY step';
      return store.withJson<LossRow>(['totals', 'diagnosis'], sql, key).map(withDiagnosis);
    },
    lossAt(step) {
      const sql =
        'SELECT step, line, totals, facts, diagnosis FROM analysis_losses WHERE session = ? AND step = ?';
      return store.withJson<LossRow>(['totals', 'facts', 'diagnosis'], sql, key, step).map(withDiagnosis)[0];
    },
  };
}

/** By session id. That of a session that is still growing can be a little behind. */
export function analysisSummaries(store: Store): [id: string, summary: AnalysisSummary][] {
  return store
    .all<{ id: string; summary: string }>(
      `SELECT id, analyses.summary FROM analyses JOIN sessions ON key = session WHERE version <> ${UNFINISHED}`,
    )
    .map(({ id, summary }) => [id, JSON.parse(summary) as AnalysisSummary]);
}
