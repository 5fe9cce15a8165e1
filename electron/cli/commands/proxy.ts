import type { Command } from 'commander';
import { parsePort } from '../launch/options';
import { stopSignal } from '../launch/stop-signal';
import { printNotice, printResult, printWarning } from '../output';
import { type ProxyFlags, withProxyOptions } from '../proxy-options';

type Flags = ProxyFlags & { upstream: string; port?: number };

export default function proxyCommand(program: Command): void {
  withProxyOptions(program.command('proxy'))
    .description(
      "forward an agent's calls to its model, record them, and print the address to give the agent",
    )
    .requiredOption('--upstream <url>', 'the base URL that the agent uses without the proxy')
    .option('--port <number>', 'port on 127.0.0.1 (default: any that is free)', parsePort)
    .action(async (_options: unknown, command: Command) => {
      const { upstream, port, ...flags } = command.optsWithGlobals<Flags>();
      const { openProxies } = await import('../proxies');
      const stopped = stopSignal();
      const proxies = await openProxies(flags, { onProblem: printWarning });
      try {
        const baseUrl = await proxies.listen(upstream, port);
        printResult(command, { baseUrl }, () => baseUrl, 0);
        if (process.stderr.isTTY)
          printNotice('Give this to the agent as its base URL. Ctrl+C stops the proxy.');
        await stopped;
      } finally {
        await proxies.close();
      }
    });
}
