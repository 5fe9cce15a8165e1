import type { Host } from '../host/host';
import { showError } from './dialogs';
import type { MainWindow } from './main-window';

/** Imports the paths that come from outside the page: the command line, a second launch, or the system. */
export class PathOpener {
  private unclaimed: { jobId: string } | null = null;

  constructor(
    private readonly host: Host,
    private readonly window: MainWindow,
  ) {}

  async open(paths: string[]): Promise<void> {
    try {
      if (paths.length > 0) this.reveal((await this.host.call('library.import', { paths })).id);
    } catch (error) {
      showError('Memscope cannot open these files.', error);
    }
    this.window.show();
  }

  /** A page asks for this when it has loaded. */
  claim(): { jobId: string } | null {
    const claimed = this.unclaimed;
    this.unclaimed = null;
    return claimed;
  }

  private reveal(jobId: string): void {
    const page = this.window.current?.webContents;
    if (page && !page.isLoading()) this.window.send({ name: 'shell.reveal', payload: { jobId } });
    else this.unclaimed = { jobId };
  }
}
