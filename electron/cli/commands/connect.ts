import type { Command } from 'commander';
import type { ConnectOptions } from '../connect-command';

const AGENTS = 'claude-code, codex, pi, opencode or gemini-cli';

function withChangeOptions(command: Command): Command {
  return command
    .option('--project', `${command.name()} only the project in the current folder`)
    .option('--dry-run', 'only show the change to its settings')
    .option('-y, --yes', 'make the change without asking');
}

export default function connectCommands(program: Command): void {
  withChangeOptions(program.command('connect'))
    .description('have an agent get back what its compactions drop, and recall the rest')
    .argument('[agent]', `${AGENTS} (without one, show how each is connected)`)
    .action(async (agent: string | undefined, options: ConnectOptions, command: Command) => {
      const { runChange, showConnections } = await import('../connect-command');
      if (agent === undefined) showConnections(command);
      else await runChange(command, 'connect', agent, options);
    });

  withChangeOptions(program.command('disconnect'))
    .description("take Memscope out of an agent's settings again")
    .argument('<agent>', AGENTS)
    .action(async (agent: string, options: ConnectOptions, command: Command) => {
      const { runChange } = await import('../connect-command');
      await runChange(command, 'disconnect', agent, options);
    });
}
