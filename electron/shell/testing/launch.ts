import { expect, onTestFinished, vi } from 'vitest';
import { builtFile } from '../../host/testing/built';
import { createSandbox, type Sandbox } from '../../host/testing/sandbox';
import { createElectronStandIn, type ElectronStandIn } from './electron-stand-in';

export function testSandbox(): Sandbox {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  return sandbox;
}

/** Starts the real shell, with the built host behind it, against the stand-in for `electron`. */
export async function launchShell(
  sandbox = testSandbox(),
  { paths = [], prepare }: { paths?: string[]; prepare?(electron: ElectronStandIn): void } = {},
) {
  const electron = createElectronStandIn(sandbox.home);
  prepare?.(electron);
  vi.resetModules();
  vi.doMock('electron', () => electron);
  vi.doMock('../../support/workers', () => ({
    builtPath: builtFile,
    workerPath: (name: string) => builtFile(`${name}.worker.js`),
  }));
  vi.doMock('../../support/machine', () => ({
    thisMachine: () => ({ home: sandbox.home, platform: process.platform, env: sandbox.env }),
  }));
  const { startDesktop } = await import('../desktop');

  const quit = async () => {
    const hasHost = electron.app.listenerCount('window-all-closed') > 0;
    electron.app.quit();
    if (hasHost) await expect.poll(() => electron.app.exit.mock.calls, { timeout: 20_000 }).toHaveLength(1);
  };
  await startDesktop(['memscope', '--enable-logging', `--store=${sandbox.store}`, ...paths]);
  onTestFinished(quit);

  const window = electron.windows[0]!;
  const callFrom = (event: unknown, name: string, input: unknown = {}) =>
    electron.ipcMain.handle.mock.calls[0]![1](event, name, input);
  const ownPage = () => ({ sender: window.webContents, senderFrame: { parent: null, url: window.url } });
  return {
    electron,
    window,
    quit,
    ownPage,
    callFrom,
    call: (name: string, input?: unknown) => callFrom(ownPage(), name, input),
    pushes: () => window.webContents.send.mock.calls.map(([, push]) => push),
    menuItem: (label: string) =>
      electron.Menu.setApplicationMenu.mock
        .lastCall![0].flatMap((menu: any) => menu.submenu ?? [])
        .find((item: any) => item.label === label),
  };
}
