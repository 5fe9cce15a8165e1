import { bisect } from '../../shared/model/bisect';
import type { Tally } from './sessions';
import type { Store } from './store';
import type { StoredBlock, StoredStep } from './stored-step';

/** In place of a block, the preamble and the place in it that hold the same one. */
type Shared = [number: number, block: number];
type Body = Omit<StoredStep, 'blocks'> & { blocks: (StoredBlock | Shared)[] };

export function preambleTokensAt({ preambles: sizes = [] }: Tally, step: number): number {
  const after = bisect(0, sizes.length, (index) => (sizes[index]?.[0] as number) > step);
  return sizes[after - 1]?.[1] ?? 0;
}

/** Each stands where the first of its name stood. */
export function latestOfEachName(blocks: StoredBlock[]): StoredBlock[] {
  return [...new Map(blocks.map((block) => [`${block.fixed?.type} ${block.fixed?.name}`, block])).values()];
}

export function insertPreamble(
  store: Store,
  session: number,
  number: number,
  step: number,
  stored: StoredStep,
): void {
  store.run(
    'INSERT INTO preambles (session, number, step, body) VALUES (?, ?, ?, ?)',
    session,
    number,
    step,
    JSON.stringify(
      stored.records.length === 0 && number > 0 ? sharing(store, session, number - 1, stored) : stored,
    ),
  );
}

export function loadPreamble(store: Store, session: number, number: number): StoredStep {
  return resolved(store, session, loadBody(store, session, number));
}

export function preambleAt(
  store: Store,
  session: number,
  step: number,
): { step: number; stored: StoredStep } | null {
  const sql = 'SELECT step, body FROM preambles WHERE session = ? AND step <= ? ORDER BY number DESC LIMIT 1';
  const row = store.get<{ step: number; body: string }>(sql, session, step);
  return row ? { step: row.step, stored: resolved(store, session, JSON.parse(row.body)) } : null;
}

function loadBody(store: Store, session: number, number: number): Body {
  return store.json('SELECT body FROM preambles WHERE session = ? AND number = ?', session, number) as Body;
}

/** With no log to point into, a system prompt that tells the time would store all the tools again at each call. */
function sharing(store: Store, session: number, previous: number, stored: StoredStep): Body {
  const body = loadBody(store, session, previous);
  const places = new Map(
    resolved(store, session, body).blocks.map((block, at): [string, Shared] => {
      const own = body.blocks[at];
      return [JSON.stringify(block), Array.isArray(own) ? own : [previous, at]];
    }),
  );
  return { ...stored, blocks: stored.blocks.map((block) => places.get(JSON.stringify(block)) ?? block) };
}

function resolved(store: Store, session: number, body: Body): StoredStep {
  const holders = new Map<number, Body>();
  const blockAt = ([number, at]: Shared): StoredBlock => {
    if (!holders.has(number)) holders.set(number, loadBody(store, session, number));
    return holders.get(number)?.blocks[at] as StoredBlock;
  };
  return { ...body, blocks: body.blocks.map((block) => (Array.isArray(block) ? blockAt(block) : block)) };
}
