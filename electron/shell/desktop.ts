import { app, ipcMain, shell } from 'electron';
import { version } from '../../package.json';
import type { Reply } from '../../shared/model/errors';
import { type Bundle, loadBundle } from '../host/bundle';
import { createDoor, type ShellHandlers } from '../host/door';
import { Host } from '../host/host';
import { storeFolder as chooseStoreFolder } from '../store/store';
import { asArray, asObject } from '../support/json';
import { thisMachine } from '../support/machine';
import { builtPath } from '../support/workers';
import { AgentServer } from './agent-server';
import { registerAppScheme, serveBundle } from './app-protocol';
import { CALL_CHANNEL } from './channels';
import { notify, openLink, openStoreOrAsk, showError } from './dialogs';
import { pickPaths, saveAs } from './file-dialogs';
import { KeyVault } from './key-vault';
import { parseLaunchArguments } from './launch-arguments';
import { MainWindow } from './main-window';
import { installMenu, type MenuActions } from './menu';
import { PathOpener } from './path-opener';
import { chooseProfile } from './profile';
import { isTrustedSender, lockDownPages } from './security';
import { SubjectPicker } from './subject-picker';

interface Parts {
  host: Host;
  window: MainWindow;
  opener: PathOpener;
  keys: KeyVault;
  agentServer: AgentServer;
}

const UNTRUSTED: Reply = {
  ok: false,
  error: { kind: 'refused', message: 'This page may not call Memscope.' },
};

/** Resolves once the window is open, or the app has been told to quit. */
export async function startDesktop(argv: string[]): Promise<void> {
  const { store, paths } = parseLaunchArguments(argv, app.isPackaged);
  const storeFolder = chooseStoreFolder(store);
  chooseProfile(storeFolder);
  if (!app.requestSingleInstanceLock({ paths })) return app.quit();
  registerAppScheme();
  // Windows shows notifications only for an app that has named itself.
  if (process.platform === 'win32') app.setAppUserModelId('app.memscope.desktop');

  // macOS hands over a double-clicked file before the app is ready.
  let open = (more: string[]): unknown => paths.push(...more);
  app.on('second-instance', (_event, _argv, _folder, data) =>
    open(asArray(asObject(data).paths).map(String)),
  );
  app.on('open-file', (event, path) => {
    event.preventDefault();
    open([path]);
  });

  const bundle = loadBundle(builtPath('renderer'));
  const parts = createParts(storeFolder, bundle);
  closeBeforeQuitting(parts);
  await app.whenReady();
  if (!(await openStoreOrAsk(parts.host))) return app.quit();

  lockDownPages();
  serveBundle(bundle);
  answerCalls(parts);
  keepMenuCurrent(parts);
  app.on('activate', () => parts.window.show());
  open = (more) => parts.opener.open(more);
  await open(paths);
  await parts.keys.load();
  await parts.agentServer.restore().catch(showServerError);
}

function createParts(storeFolder: string, bundle: Bundle): Parts {
  const host = new Host({ storeFolder, machine: thisMachine() });
  const window = new MainWindow(host);
  const keys = new KeyVault((kept) => host.setKeys(kept));
  const opener = new PathOpener(host, window);
  return { host, window, keys, opener, agentServer: new AgentServer(host, bundle) };
}

function answerCalls({ host, window, opener, keys, agentServer }: Parts): void {
  const subjects = new SubjectPicker();
  const handlers: ShellHandlers = {
    'shell.info': () => ({ door: 'desktop', version, storeFolder: host.storeFolder }),
    'shell.pickPaths': ({ pick }) => pickPaths(window.show(), pick),
    'shell.pickSubject': () => subjects.pick(window.show()),
    'shell.replaySubject': (request) => host.call('replay.startSubject', subjects.vouchFor(request)),
    'shell.saveFile': (file) => saveAs(window.show(), host, file),
    'shell.openLink': ({ url }) => openLink(window.show(), url),
    'shell.takeLaunchJob': () => opener.claim(),
    'shell.notify': ({ title, body, hash }) => notify(title, body, window, hash),
    'shell.keys': () => keys.describe(),
    'shell.setKey': ({ variable, key }) => keys.set(variable, key),
    'shell.clearKey': ({ variable }) => keys.clear(variable),
    'shell.agentServer': () => agentServer.state,
    'shell.setAgentServer': ({ on }) => agentServer.turn(on),
  };
  const door = createDoor(host, handlers);
  ipcMain.handle(CALL_CHANNEL, (event, name: unknown, input: unknown) =>
    isTrustedSender(event, window.current?.webContents) ? door(name, input) : UNTRUSTED,
  );
}

function keepMenuCurrent({ host, window, agentServer }: Parts): void {
  const install = (): void => installMenu(actions, agentServer.state.on);
  const actions: MenuActions = {
    command(command) {
      const page = window.show().webContents;
      const send = (): void => window.send({ name: 'shell.menu', payload: { command } });
      if (page.isLoading()) page.once('did-finish-load', send);
      else send();
    },
    showStoreFolder: () => void shell.openPath(host.storeFolder),
    turnAgentServer: (on) => void agentServer.turn(on).catch(showServerError).finally(install),
  };
  install();
  host.subscribe(({ name }) => {
    if (name === 'shell.agentServerChanged') install();
  });
}

/** Jobs are cancelled and the store is closed before the process ends. */
function closeBeforeQuitting({ host, agentServer }: Parts): void {
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });
  app.once('will-quit', (event) => {
    event.preventDefault();
    void Promise.allSettled([agentServer.close(), host.close()]).then(() => app.exit());
  });
}

function showServerError(error: unknown): void {
  showError('Memscope cannot accept agent connections.', error);
}
