import { messageOf } from '../../shared/model/errors';
import type { HostContext } from '../host/context';
import { runToEnd } from '../host/local-context';
import { IMPORTER_VERSIONS } from '../importers/versions';
import { hasAbandonedWipe } from '../store/erase/wipe';
import { sourcesNotAt } from '../store/sources';
import { printWarning } from './output';

/** What the app does in the background, a command does first: it must not show a stale session. */
export async function catchUp(context: HostContext): Promise<void> {
  const { store } = context;
  if (sourcesNotAt(store, IMPORTER_VERSIONS).length > 0) {
    const { default: refreshJob, REFRESH_LABEL } = await import('../host/jobs/refresh.job');
    await runToEnd(context, refreshJob, null, REFRESH_LABEL);
  }
  if (hasAbandonedWipe(store)) {
    const { default: finishErasingJob } = await import('../host/jobs/finish-erasing.job');
    const erased = runToEnd(context, finishErasingJob, null, 'Erasing deleted sessions');
    await erased.catch((error: unknown) => printWarning(messageOf(error)));
  }
}
