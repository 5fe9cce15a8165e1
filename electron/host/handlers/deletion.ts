import type { DeletionPlan, DerivedKind } from '../../../shared/model/deletion';
import type { Run } from '../../../shared/model/replay';
import { Runs } from '../../replay/runs';
import { familyOf } from '../../store/erase/family';
import { derivedFrom, sessionsToDelete } from '../../store/erase-session';
import { formerIds, requireSession } from '../../store/sessions';
import type { Store } from '../../store/store';
import type { HostContext } from '../context';
import deleteJob from '../jobs/delete.job';
import { runToEnd } from '../local-context';
import { deleteReplay } from './replay';

/** A session that is deleted already still has a plan, for as long as something that came from it is left. */
export function planDeletion(store: Store, id: string): DeletionPlan {
  return store.read(() => {
    const family = familyOf(store, id);
    const derived = derivedFrom(store, family);
    if (Object.values(derived).every((items) => items.length === 0)) requireSession(store, id);
    return {
      subagents: family.own.filter((each) => each !== id),
      replays: replaysOf(store, family.own).length,
      derived,
    };
  });
}

export async function deleteAndErase(
  context: HostContext,
  id: string,
  alsoDelete: DerivedKind[],
): Promise<void> {
  const { store } = context;
  planDeletion(store, id);
  // Replays are files, which no transaction covers. They go first, so that a kill cannot strand one.
  for (const run of replaysOf(store, sessionsToDelete(familyOf(store, id), alsoDelete)))
    await deleteReplay(run.id, context);
  await runToEnd(context, deleteJob, { id, alsoDelete }, 'Deleting');
}

function replaysOf(store: Store, sessionIds: string[]): Run[] {
  // A run's file keeps the id that its session had then.
  const ids = sessionIds.flatMap((id) => [id, ...formerIds(store, id)]);
  return new Runs(store.folder)
    .list()
    .filter(({ spec: { source } }) => source.type === 'session' && ids.includes(source.id));
}
