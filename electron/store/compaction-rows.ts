import type { Compaction, CompactionFacts, SummaryState } from '../../shared/model/compaction';
import type { WindowEntry } from '../../shared/model/window';
import type { Store } from './store';
import type { StoredStep } from './stored-step';

export function insertCompaction(
  store: Store,
  session: number,
  step: number,
  facts: CompactionFacts,
  before: { tokens: number | null; window: WindowEntry[] },
): void {
  store.run(
    'INSERT INTO compactions (session, step, tokens_before, facts, window_before) VALUES (?, ?, ?, ?, ?)',
    session,
    step,
    before.tokens,
    JSON.stringify(facts),
    JSON.stringify(before.window),
  );
}

/** Copies what a list of compactions shows from the step, whose summary may arrive a record later. */
export function describeCompaction(
  store: Store,
  session: number,
  step: number,
  facts: CompactionFacts,
  stored: StoredStep,
): void {
  const described = {
    ...facts,
    line: stored.records[0]?.[2] ?? null,
    time: stored.time,
    summaryState: summaryState(facts, stored),
  };
  store.run(
    'UPDATE compactions SET facts = ? WHERE session = ? AND step = ?',
    JSON.stringify(described),
    session,
    step,
  );
}

/** Gives the compactions from `fromStep` up to a call that call's context as their size afterwards. */
export function measureCompactions(
  store: Store,
  session: number,
  fromStep: number,
  callStep: number,
  tokens: number,
): void {
  store.run(
    'UPDATE compactions SET tokens_after = ? WHERE session = ? AND step >= ? AND step < ?',
    tokens,
    session,
    fromStep,
    callStep,
  );
}

export function findCompaction(store: Store, session: number, step: number): Compaction | null {
  return select(store, 'session = ? AND step = ?', session, step)[0] ?? null;
}

export function compactionFacts(store: Store, session: number, step: number): CompactionFacts | null {
  return store.json('SELECT facts FROM compactions WHERE session = ? AND step = ?', session, step);
}

export function listCompactions(store: Store, session: number): Compaction[] {
  return select(store, 'session = ? ORDER BY step', session);
}

export function windowBeforeCompaction(store: Store, session: number, step: number): WindowEntry[] | null {
  return store.json('SELECT window_before FROM compactions WHERE session = ? AND step = ?', session, step);
}

function summaryState(facts: CompactionFacts, { blocks }: StoredStep): SummaryState {
  const summaries = blocks.filter((block) => block.kind === 'summary');
  if (summaries.some((block) => !block.unreadable)) return 'readable';
  if (summaries.length > 0) return 'encrypted';
  return facts.kind === 'micro' || facts.summaryless ? 'none' : 'missing';
}

function select(store: Store, condition: string, ...values: unknown[]): Compaction[] {
  const sql = `SELECT step, tokens_before AS tokensBefore, tokens_after AS tokensAfter, facts
    FROM compactions WHERE ${condition}`;
  const rows = store.all<Compaction & { facts: string }>(sql, ...values);
  return rows.map(({ facts, ...columns }) => ({ ...columns, ...JSON.parse(facts) }));
}
