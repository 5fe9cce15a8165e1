import type { ParentRelation } from '../../../../shared/model/session';
import { asObject, asString, type JsonObject } from '../../../support/json';
import { asTime } from '../../fields';
import { fromJson } from './message';

export const ENDED_BY_COMPACTION = 'compression';

/** What a session's row says of its place among the others. */
export interface Kin {
  id: string;
  parentId: string | null;
  source: string | null;
  /** A continuation inherits its parent's markers, so only one that names the parent counts. */
  marker: '_branched_from' | '_delegate_from' | '_reset_from' | null;
  endReason: string | null;
  startedAt: number | null;
  endedAt: number | null;
  activeAt: number | null;
}

export function kinOf(id: string, row: JsonObject): Kin {
  const parentId = asString(row.parent_session_id) || null;
  const config = asObject(fromJson(row.model_config));
  const markers = ['_branched_from', '_delegate_from', '_reset_from'] as const;
  return {
    id,
    parentId: parentId === id ? null : parentId,
    source: asString(row.source) ?? null,
    marker: markers.find((name) => parentId !== null && config[name] === parentId) ?? null,
    endReason: asString(row.end_reason) ?? null,
    startedAt: asTime(row.started_at),
    endedAt: asTime(row.ended_at),
    activeAt: asTime(row.last_activity_at) ?? asTime(row.started_at),
  };
}

/** One column links all kinds of child. Null for none, and for a reset, which carries nothing over. */
export function relationOf(child: Kin, parent: Kin | undefined): ParentRelation | null {
  if (child.parentId === null || child.marker === '_reset_from') return null;
  if (child.marker === '_branched_from') return 'fork';
  const isDelegated =
    child.source === 'tool' || (child.source === 'subagent' && parent?.source !== 'subagent');
  if (child.marker === '_delegate_from' || isDelegated) return 'subagent';
  if (!parent || parent.endReason === ENDED_BY_COMPACTION) return 'continuation';
  if (parent.endReason === 'branched') return 'fork';
  return (child.startedAt ?? 0) < (parent.endedAt ?? Number.POSITIVE_INFINITY) ? 'subagent' : null;
}

/** Of several continuations, Hermes follows one that was compacted in turn, then an open one, then the latest. */
export function byPreference(a: Kin, b: Kin): number {
  const rank = ({ endReason, endedAt }: Kin): number =>
    endReason === ENDED_BY_COMPACTION ? 0 : endedAt === null ? 1 : 2;
  return rank(a) - rank(b) || (b.activeAt ?? 0) - (a.activeAt ?? 0);
}
