import type { Command } from 'commander';
import { sessionOption } from '../arguments';

export default function addReplay(program: Command): void {
  program
    .command('replay')
    .description('feed a log to the real memory core, and check its invariants after every message')
    .argument('[path]', 'a log to replay; with --session alone, a session of the store')
    .addOption(sessionOption())
    .option('--synthetic', 'replay a generated log')
    .option('--messages <count>', 'how many messages to generate (default: 5000)')
    .option(
      '--mix <shares>',
      'shares of user, reply, note, work, tool, echo and dump, such as user=20,dump=0',
    )
    .option('--seed <number>', 'seeds the generated log and the chaos (default: 1)')
    .option('--policy <name>', 'tree, summary, mask, hybrid or truncate (default: tree)')
    .option('--summarizer <name>', 'stub, offline, or the model in your settings: model (default: stub)')
    .option('--chaos', 'add faults, delays and restarts at random steps')
    .option('--break <invariant>', 'plant the defect that this invariant exists to catch')
    .optionsGroup('The other policies:')
    .option('--budget <tokens>', 'the context budget (default: 32000)')
    .option('--commit-mode <mode>', 'in-place or rotation (default: in-place, and with --chaos both)')
    .optionsGroup('Summary tree:')
    .option('--node-bytes <bytes>', 'the size of a node (default: 512)')
    .option('--chat-high <size>', 'the chat view merges above this (default: 128000)')
    .option('--chat-low <size>', 'and down to this (default: 64000)')
    .option('--compaction-high <size>', 'the same for the compaction view (default: 32000)')
    .option('--compaction-low <size>', '(default: 16000)')
    .option('--concurrency <calls>', 'summarizer calls at once (default: 8)')
    .option('--measure <what>', "what a view's size counts: text, rendered or lines (default: text)")
    .action(async (path: string | undefined, _, command: Command) => {
      const { replayCommand } = await import('../replay/replay-command');
      await replayCommand(command, path);
    });
}
