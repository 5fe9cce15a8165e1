import { resolve } from 'node:path';
import type { Command } from 'commander';
import { HOW_TO_RESUME, type RepairReport } from '../../../shared/model/repair';
import { withLogArgument } from '../arguments';
import { printResult } from '../output';

export default function repairCommand(program: Command): void {
  withLogArgument(program.command('repair'), 'a log, which is never changed')
    .description('write a mended copy of a Claude Code, Codex or pi log, and list each change')
    .requiredOption('-o, --out <file>', 'the copy to write')
    .option('--force', 'replace the file if it exists')
    .action(async (path: string, { out, force }: { out: string; force?: boolean }, command: Command) => {
      const { withPath } = await import('../run');
      const { checkOutputFile, logsReadFor } = await import('../output-file');
      const { runToEnd } = await import('../../host/local-context');
      const { default: repairJob, REPAIR_LABEL } = await import('../../host/jobs/repair.job');
      await withPath(command, path, async (context) => {
        const file = resolve(out);
        checkOutputFile(file, logsReadFor(path, context.store), force);
        const request = { id: context.id, path: file, overwrite: force };
        const report = await runToEnd(context, repairJob, request, REPAIR_LABEL);
        printResult(command, { file, changes: report.changes }, () => repairText(file, report));
      });
    });
}

function repairText(file: string, { format, changes }: RepairReport): string {
  if (changes.length === 0) return `Found nothing to mend, and wrote an unchanged copy to ${file}.`;
  return [
    ...changes.map(({ line, message }) => `line ${line}: ${message}`),
    '',
    `Wrote ${file} with ${changes.length === 1 ? '1 change' : `${changes.length} changes`}.`,
    `To resume it: ${HOW_TO_RESUME[format]}`,
  ].join('\n');
}
