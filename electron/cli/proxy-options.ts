import { type Command, Option } from 'commander';
import { STRATEGY_NAMES } from '../../shared/model/compaction-settings';
import { budget } from './arguments';
import type { EngineFlags } from './engine-flags';

export interface ProxyFlags extends EngineFlags {
  store?: string;
  review?: boolean;
  compact?: boolean;
}

/** The options that `run` and `proxy` share. */
export function withProxyOptions(command: Command): Command {
  const forCompact = (flags: string, help: string): Option =>
    new Option(flags, help).implies({ compact: true });
  return command
    .option('--review', 'hold each summary on the Review screen, while the app is open')
    .option('--compact', 'compact the history of an agent that does not compact by itself')
    .addOption(
      forCompact('--budget <tokens>', 'the context budget for --compact (default: 200,000)').argParser(
        budget,
      ),
    )
    .addOption(forCompact('--strategy <name>', 'for --compact (default: summary)').choices(STRATEGY_NAMES))
    .addOption(
      forCompact(
        '--summarizer <name>',
        'for --compact; "model" is the endpoint in your settings (default: offline)',
      ).choices(['offline', 'model']),
    );
}
