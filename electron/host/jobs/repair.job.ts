import { MemscopeError } from '../../../shared/model/errors';
import { isRepairable, type RepairReport } from '../../../shared/model/repair';
import { SessionReader } from '../../store/session-reader';
import { sessionsOfSource } from '../../store/sessions';
import { findSource, sourceWarnings } from '../../store/sources';
import type { JobDefinition } from '../context';

export const REPAIR_LABEL = 'Mending a copy';

/** Works from the store's copy of the log, so the log itself is never opened. */
export default {
  kind: 'repair',
  async run({ id, path, overwrite }, { store, signal, report }) {
    const { source: key, session } = new SessionReader(store, id);
    const source = key === null ? null : findSource(store, key);
    if (!source || !isRepairable(source.format))
      throw new MemscopeError(
        'bad-input',
        `Only the logs of Claude Code, Codex and pi can be mended, and ${session.path ?? id} is none of those.`,
      );
    const { storedLog } = await import('../../importers/stored/stored-log');
    const { repairLog } = await import('../../analysis/repair/repair-log');
    return repairLog(
      {
        format: source.format,
        log: storedLog(store, source),
        views: sessionsOfSource(store, source.key).map((it) => new SessionReader(store, it.id)),
        warnings: sourceWarnings(store, source.key),
      },
      { path, overwrite, signal, report },
    );
  },
} satisfies JobDefinition<{ id: string; path: string; overwrite?: boolean }, RepairReport>;
