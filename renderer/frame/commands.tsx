import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { MenuCommand } from '../../shared/api/calls/host';
import { usePush } from '../app/calls';
import { useHotkeys } from '../app/hotkeys';
import { showPanel, usePanel } from '../app/panels';
import { contributions } from '../app/registry';
import { navigate, useRoute } from '../app/router';
import { chooseLogs } from '../open/opening';
import { Palette, runCommand } from './palette';
import { ShortcutsHelp } from './shortcuts-help';

const MENU_ACTIONS: Record<MenuCommand, () => unknown> = {
  'open-files': () => chooseLogs('files'),
  'open-folder': () => chooseLogs('folder'),
  'go-library': () => navigate({}),
  'command-palette': () => showPanel('palette'),
};

/** Runs commands from their keys, the native menu and the palette. */
export function Commands(): ReactNode {
  const { panel } = usePanel();
  // A command that does not apply here leaves its keys to the screen, or to the browser.
  const commands = useRoute(
    useShallow((route) => contributions('commands').filter(({ when }) => when?.(route) ?? true)),
  );
  usePush('shell.menu', ({ command }) => void MENU_ACTIONS[command]());
  useHotkeys('Anywhere', [
    { keys: 'mod+k', label: 'Command palette', run: () => showPanel('palette') },
    ...commands.flatMap((command) =>
      command.keys ? [{ keys: command.keys, label: command.title, run: () => void runCommand(command) }] : [],
    ),
  ]);
  const close = (): void => showPanel(null);
  if (panel === 'palette') return <Palette onClose={close} />;
  return panel === 'shortcuts' && <ShortcutsHelp onClose={close} />;
}
