import type { Command } from 'commander';
import { existingPaths, type LaunchOptions, withLaunchOptions } from '../launch/options';

export default function serveCommand(program: Command): void {
  withLaunchOptions(program.command('serve'))
    .description('serve the app and the agent API on 127.0.0.1, and print the address')
    .action(async (given: string[], _options: unknown, command: Command) => {
      const paths = existingPaths(given);
      const { serveUntilStopped } = await import('../launch/browser-door');
      await serveUntilStopped(paths, command.optsWithGlobals<LaunchOptions>());
    });
}
