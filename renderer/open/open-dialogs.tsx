import { type ReactNode, useEffect } from 'react';
import { call, usePush } from '../app/calls';
import { useRoute } from '../app/router';
import { WarningsDialog } from '../session/warnings-dialog';
import { Dialog, toastError } from '../ui';
import { BrowseDialog } from './browse-dialog';
import { FoundFolders } from './found-folders';
import { followImport, showDialog, useOpening } from './opening';

async function followLaunch(): Promise<void> {
  const launch = await call('shell.takeLaunchJob', {});
  // An address that names a place wins over the files that the app was started with.
  if (launch) await followImport(launch.jobId, useRoute.getState().screen === 'library' ? 'session' : 'stay');
}

export function OpenDialogs(): ReactNode {
  const dialog = useOpening((opening) => opening.dialog);
  const close = (): void => showDialog(null);
  useEffect(() => void followLaunch().catch(toastError), []);
  usePush('shell.reveal', ({ jobId }) => void followImport(jobId, 'session').catch(toastError));
  switch (dialog?.name) {
    case 'browse':
      return <BrowseDialog onClose={close} />;
    case 'warnings':
      return <WarningsDialog warnings={dialog.warnings} onClose={close} />;
    case 'found':
      return (
        <Dialog title="Logs on this machine" width={620} onClose={close}>
          <FoundFolders />
        </Dialog>
      );
    default:
      return null;
  }
}
