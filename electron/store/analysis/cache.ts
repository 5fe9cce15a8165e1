import type { AnalysisSummary, Finding } from '../../../shared/model/findings';
import type { CompactionLoss } from '../../../shared/model/loss';
import type { Store } from '../store';

export interface SessionAnalysis {
  summary: AnalysisSummary;
  findings: Finding[];
  losses: CompactionLoss[];
}

/** Which state of which session an analysis is of, and by which method. */
export interface AnalysisStamp {
  key: number;
  revision: number;
  version: number;
}

/** The sessions whose analysis is missing or out of date, newest first. */
export function staleSessions(store: Store, version: number): { id: string; revision: number }[] {
  return store
    .statement<{ id: string; revision: number }>(
      `SELECT id, sessions.revision FROM sessions LEFT JOIN analyses ON analyses.session = sessions.key
       WHERE analyses.revision IS NOT sessions.revision OR analyses.version IS NOT ? ORDER BY key DESC`,
    )
    .all(version);
}

/** Does nothing for a session that has been deleted meanwhile. */
export function saveAnalysis(
  store: Store,
  { key, revision, version }: AnalysisStamp,
  analysis: SessionAnalysis,
): void {
  const losses = analysis.losses.map(({ step, line, totals, facts }) => [
    step,
    line,
    JSON.stringify(totals),
    JSON.stringify(facts),
  ]);
  store.write(() => {
    store.statement('DELETE FROM analyses WHERE session = ?').run(key);
    const { changes } = store
      .statement(
        'INSERT INTO analyses (session, revision, version, summary) SELECT key, ?, ?, ? FROM sessions WHERE key = ?',
      )
      .run(revision, version, JSON.stringify(analysis.summary), key);
    if (changes === 0) return;
    store
      .statement('INSERT INTO analysis_findings (session, findings) VALUES (?, ?)')
      .run(key, JSON.stringify(analysis.findings));
    const insert = store.statement(
      'INSERT INTO analysis_losses (session, step, line, totals, facts) VALUES (?, ?, ?, ?, ?)',
    );
    for (const loss of losses) insert.run(key, ...loss);
  });
}

/** Null unless an analysis with exactly this stamp is stored. */
export function loadAnalysis(
  store: Store,
  { key, revision, version }: AnalysisStamp,
): SessionAnalysis | null {
  return store.read(() => {
    const row = store
      .statement<{ summary: string; findings: string }>(
        'SELECT summary, findings FROM analyses JOIN analysis_findings USING (session) WHERE session = ? AND revision = ? AND version = ?',
      )
      .get(key, revision, version);
    if (!row) return null;
    const losses = store
      .statement<{ step: number; line: number | null; totals: string; facts: string }>(
        'SELECT step, line, totals, facts FROM analysis_losses WHERE session = ? ORDER BY step',
      )
      .all(key)
      .map(({ step, line, totals, facts }) => ({
        step,
        line,
        totals: JSON.parse(totals),
        facts: JSON.parse(facts),
      }));
    return { summary: JSON.parse(row.summary), findings: JSON.parse(row.findings), losses };
  });
}

/** By session id. That of a session that is still growing can be a little behind. */
export function analysisSummaries(store: Store): [id: string, summary: AnalysisSummary][] {
  return store
    .statement<{ id: string; summary: string }>(
      'SELECT id, analyses.summary FROM analyses JOIN sessions ON key = session',
    )
    .all()
    .map(({ id, summary }) => [id, JSON.parse(summary) as AnalysisSummary]);
}
