import type { Session } from '../../shared/model/session';
import { call, refresh } from '../app/calls';
import { openSession, updateRoute } from '../app/router';
import { clip, confirm, sessionName, toastError } from '../ui';

export function selectRow(session: Session | undefined): void {
  updateRoute({ selection: session?.id ?? null });
}

/** Selects it first, so that Back returns to its row. */
export function openRow(session: Session): void {
  selectRow(session);
  openSession(session.id);
}

/** `heir` takes over the selection, which would otherwise jump to the top of the list. */
export async function deleteRow(session: Session, heir: Session | undefined): Promise<void> {
  const loss =
    session.origin === 'imported' ? 'The agent’s own files stay as they are.' : 'This cannot be undone.';
  const message = `“${clip(sessionName(session), 80)}” and any subagents of it will be removed from Memscope’s store. ${loss}`;
  if (!(await confirm({ title: 'Delete this session?', message, action: 'Delete', danger: true }))) return;
  await call('library.delete', { id: session.id }).then(() => {
    selectRow(heir);
    refresh();
  }, toastError);
}
