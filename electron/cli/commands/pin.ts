import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Pin } from '../../../shared/model/pins';
import type { HostCall } from '../../host/context';
import { oneLine } from '../../support/text';
import { wholeNumber } from '../arguments';
import { printResult } from '../output';

interface Place {
  session?: string;
  project?: string;
}

const LISTED_CHARS = 100;

function withPlace(command: Command): Command {
  return command
    .addOption(new Option('--session <id>', 'a session in the store').conflicts('project'))
    .option('--project <folder>', 'a project');
}

async function inStore(command: Command, work: (call: HostCall) => Promise<void>): Promise<void> {
  await (await import('../run')).withStore(command, ({ call }) => work(call));
}

function holdsFor({ project, sessionId }: Pin): string {
  return project ?? `session ${sessionId}`;
}

export default function pinCommand(program: Command): void {
  const pin = program.command('pin').description('keep a text word for word through every compaction');
  withPlace(pin.command('add'))
    .description("pin a text for a session or a project (default: the working folder's)")
    .argument('<text...>')
    .action((words: string[], { session, project = '.' }: Place, command: Command) =>
      inStore(command, async (call) => {
        const place =
          session === undefined
            ? { scope: 'project' as const, project: resolve(project) }
            : { scope: 'session' as const, sessionId: session };
        const added = await call('pins.add', { text: words.join(' '), ...place });
        printResult(command, added, () => `Pin ${added.id} holds for ${holdsFor(added)}.`);
      }),
    );
  withPlace(pin.command('list'))
    .description('list all pins, or those in force for a session or a project')
    .action(({ session, project }: Place, command: Command) =>
      inStore(command, async (call) => {
        const { formatTable } = await import('../table');
        const report = await call('pins.list', { sessionId: session, project: project && resolve(project) });
        const rows = report.pins.map((one) => [
          String(one.id),
          holdsFor(one),
          oneLine(one.text, LISTED_CHARS),
        ]);
        printResult(command, report, () =>
          rows.length === 0 ? 'Nothing is pinned.' : formatTable(['Id ', 'For', 'Text'], rows),
        );
      }),
    );
  pin
    .command('remove')
    .description('remove a pin')
    .argument('<id>', 'as "pin list" shows it', wholeNumber)
    .action((pinId: number, _options: unknown, command: Command) =>
      inStore(command, async (call) => {
        await call('pins.remove', { pinId });
        printResult(command, { removed: pinId }, () => `Pin ${pinId} was removed.`);
      }),
    );
}
