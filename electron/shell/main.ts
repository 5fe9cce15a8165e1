import { app } from 'electron';
import { startDesktop } from './desktop';
import { showError } from './dialogs';

// Not awaited: Electron becomes ready only after this module has run to its end.
startDesktop(process.argv).catch((error: unknown) => {
  showError('Memscope cannot start.', error);
  app.exit(1);
});
