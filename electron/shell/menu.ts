import { app, Menu, type MenuItemConstructorOptions } from 'electron';
import type { MenuCommand } from '../../shared/api/calls/host';

export interface MenuActions {
  command(command: MenuCommand): void;
  showStoreFolder(): void;
  turnAgentServer(on: boolean): void;
}

export function installMenu(actions: MenuActions, isAgentServerOn: boolean): void {
  const isMac = process.platform === 'darwin';
  const command = (label: string, accelerator: string, name: MenuCommand): MenuItemConstructorOptions => ({
    label,
    accelerator,
    click: () => actions.command(name),
  });
  const separator: MenuItemConstructorOptions = { type: 'separator' };
  const file: MenuItemConstructorOptions[] = [
    command('Open Files…', 'CmdOrCtrl+O', 'open-files'),
    command('Open Folder…', 'CmdOrCtrl+Shift+O', 'open-folder'),
    separator,
    {
      label: 'Accept Agent Connections',
      type: 'checkbox',
      checked: isAgentServerOn,
      click: () => actions.turnAgentServer(!isAgentServerOn),
    },
    { label: 'Show Store Folder', click: actions.showStoreFolder },
    separator,
    { role: isMac ? 'close' : 'quit' },
  ];
  const view: MenuItemConstructorOptions[] = [
    command('Library', 'CmdOrCtrl+L', 'go-library'),
    command('Command Palette…', 'CmdOrCtrl+K', 'command-palette'),
    separator,
    { role: 'reload' },
    { role: 'toggleDevTools' },
    separator,
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'togglefullscreen' },
  ];
  const template: MenuItemConstructorOptions[] = [
    { label: '&File', submenu: file },
    { role: 'editMenu' },
    { label: '&View', submenu: view },
    { role: 'windowMenu' },
  ];
  if (isMac) template.unshift({ role: 'appMenu' });
  else
    template.push({
      role: 'help',
      submenu: [{ label: 'About Memscope', click: () => app.showAboutPanel() }],
    });
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
