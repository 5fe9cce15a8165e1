import type { Command } from 'commander';
import { existingPaths, type LaunchOptions, withLaunchOptions } from '../launch/options';

export default function openCommand(program: Command): void {
  withLaunchOptions(program.command('open', { isDefault: true }))
    .description('open the desktop app, or serve it where that cannot start (the default command)')
    .action(async (given: string[], _options: unknown, command: Command) => {
      const paths = existingPaths(given);
      const options = command.optsWithGlobals<LaunchOptions>();
      const { runDesktop } = await import('../launch/desktop-door');
      const obstacle = await runDesktop(paths, options.store);
      if (obstacle === null) return;
      console.error(`${obstacle}, so Memscope is served to your browser instead.`);
      const { serveUntilStopped } = await import('../launch/browser-door');
      await serveUntilStopped(paths, options);
    });
}
