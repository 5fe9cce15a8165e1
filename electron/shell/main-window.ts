import { app, BrowserWindow, dialog, nativeTheme } from 'electron';
import type { Push } from '../../shared/api/contract';
import type { Host } from '../host/host';
import { builtPath } from '../support/workers';
import { APP_URL } from './app-protocol';
import { PUSH_CHANNEL } from './channels';
import { rememberedPlace, rememberPlace } from './window-bounds';

/** The app's one window. On macOS the app outlives it, and opens another when asked. */
export class MainWindow {
  private window: BrowserWindow | undefined;

  constructor(private readonly host: Host) {}

  get current(): BrowserWindow | undefined {
    return this.window;
  }

  /** Brings the window to the front, opening one if there is none, and goes to `hash` if given. */
  show(hash?: string): BrowserWindow {
    if (!this.window) return this.open(hash ?? '');
    if (this.window.isMinimized()) this.window.restore();
    this.window.focus();
    if (hash) load(this.window, hash);
    return this.window;
  }

  /** Bounces the icon in the Dock, or flashes it in the taskbar, until the person comes back. */
  askForAttention(): void {
    if (app.dock) app.dock.bounce('critical');
    else if (!this.window?.isFocused()) this.window?.flashFrame(true);
  }

  send(push: Push): void {
    this.window?.webContents.send(PUSH_CHANNEL, push);
  }

  private open(hash: string): BrowserWindow {
    const { bounds, isMaximized } = rememberedPlace();
    const window = new BrowserWindow({
      ...bounds,
      minWidth: 800,
      minHeight: 520,
      title: 'Memscope',
      icon: builtPath('icon.png'),
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#ffffff',
      webPreferences: {
        preload: builtPath('preload.cjs'),
        contextIsolation: true,
        sandbox: true,
        nodeIntegration: false,
        webSecurity: true,
        webviewTag: false,
        // The spelling checker would download dictionaries.
        spellcheck: false,
      },
    });
    this.window = window;
    if (isMaximized) window.maximize();
    const removeViewer = this.host.addViewer((push) => this.send(push));
    window.on('focus', () => window.flashFrame(false));
    window.on('close', () => rememberPlace(window));
    window.on('closed', () => {
      this.window = undefined;
      removeViewer();
    });
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      if (reason !== 'clean-exit') void offerReload(window, reason);
    });
    // Preventing this event lets the page go. It has to be answered at once.
    window.webContents.on('will-prevent-unload', (event) => {
      if (agreesToDiscard(window)) event.preventDefault();
    });
    load(window, hash);
    return window;
  }
}

function load(window: BrowserWindow, hash: string): void {
  // Rejects when a later load overtakes this one.
  window.loadURL(`${APP_URL}${hash}`).catch(console.error);
}

function agreesToDiscard(window: BrowserWindow): boolean {
  const answer = dialog.showMessageBoxSync(window, {
    type: 'question',
    message: 'Discard your changes?',
    detail: 'Some text that you typed has not been saved.',
    buttons: ['Discard', 'Cancel'],
    defaultId: 1,
    cancelId: 1,
  });
  return answer === 0;
}

async function offerReload(window: BrowserWindow, reason: string): Promise<void> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: 'The window stopped working.',
    detail: `Reason: ${reason}. Your sessions are safe, and running jobs go on.`,
    buttons: ['Reload', 'Close'],
    cancelId: 1,
  });
  if (response === 0) window.reload();
  else window.close();
}
