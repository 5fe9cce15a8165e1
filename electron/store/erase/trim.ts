import { rewriteParts, type Span } from '../source-bytes';
import { StepLog } from '../step-log';
import type { Store } from '../store';
import { type StoredStep, storedText } from '../stored-step';

/** Bytes to overwrite with `filler` and then spaces. Line ends stay, so no offset or line number moves. */
export interface Blank extends Span {
  filler: string;
}

const LOST = `(progress ->> 'sessions') - (SELECT count(*) FROM sessions WHERE source = sources.key)`;
const [LF, SPACE] = [0x0a, 0x20];

/** The logs that have lost some of their sessions, and whose copy still holds those sessions' bytes. */
export function sourcesToTrim(store: Store): { key: number; lost: number }[] {
  return store.all(`SELECT key, ${LOST} AS lost FROM sources
     WHERE lost > coalesce((SELECT sessions FROM trimmed_sources WHERE source = key), 0)`);
}

/** The steps that point at a record at one of `changedRecords` take their text along. */
export function trimSource(
  store: Store,
  { key: source, lost }: { key: number; lost: number },
  blanks: Blank[],
  changedRecords: Set<number>,
): void {
  store.write(() => {
    if (changedRecords.size > 0) keepTexts(store, source, changedRecords);
    rewriteParts(store, source, blanks, (bytes, start, { offset, length, filler }) => {
      const written = Math.min(filler.length, length);
      for (let at = Math.max(offset, start); at < Math.min(offset + length, start + bytes.length); at++) {
        if (at - offset < written) bytes[at - start] = filler.charCodeAt(at - offset);
        else if (bytes[at - start] !== LF) bytes[at - start] = SPACE;
      }
    });
    store.run(
      'INSERT OR REPLACE INTO trimmed_sources SELECT key, ? FROM sources WHERE key = ?',
      lost,
      source,
    );
  });
}

function keepTexts(store: Store, source: number, records: Set<number>): void {
  const sql = `SELECT session, step, body FROM steps WHERE session IN (SELECT key FROM sessions WHERE source = ?)
    AND EXISTS (SELECT 1 FROM json_each(body, '$.records') WHERE value ->> 0 IN (SELECT value FROM json_each(?)))`;
  const rows = store.all<{ session: number; step: number; body: string }>(
    sql,
    source,
    JSON.stringify([...records]),
  );
  for (const { session, step, body } of rows) {
    const log = new StepLog(store, session, source);
    const stored = JSON.parse(body) as StoredStep;
    for (const block of stored.blocks) block.pieces = [storedText(block, stored, log.parseRecord)];
    log.update(step, stored);
  }
}
