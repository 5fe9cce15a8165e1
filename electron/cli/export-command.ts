import { createReadStream, rmSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { MemscopeError } from '../../shared/model/errors';
import {
  EXPORT_EXTENSIONS,
  EXPORT_FORMATS,
  type ExportFormat,
  type ExportPreview,
  type ExportResult,
  type ReportPage,
} from '../../shared/model/export';
import { exportFilename } from '../analysis/export/export-session';
import { startExport } from '../host/handlers/share';
import { resultOf } from '../host/local-context';
import { errorCode } from '../store/failures';
import { requireSession } from '../store/sessions';
import { temporaryFolder } from '../support/temporary-folder';
import { formatCount } from './format';
import { printNotice, printResult } from './output';
import { checkOutputFile, logsReadFor } from './output-file';
import { type CommandContext, withPath, withStore } from './run';
import { formatTable } from './table';

const CAUTION = 'The rules can miss secrets, so read an export before you pass it on.';

interface Options {
  session?: string;
  out?: string;
  format?: ExportFormat;
  compaction?: number;
  step?: number;
  mask: boolean;
  preview?: boolean;
  force?: boolean;
}

export function runExport(command: Command, path: string | undefined, options: Options): Promise<void> {
  if (options.out === '-' && command.optsWithGlobals().json)
    throw new MemscopeError('bad-input', 'Both --json and "--out -" write to stdout: leave one out.');
  if (path !== undefined)
    return withPath(command, path, (context) =>
      exportFrom(command, context, context.id, options, logsReadFor(path, context.store)),
    );
  const { session } = options;
  if (session === undefined) throw new MemscopeError('bad-input', 'Give a log, or a --session in the store.');
  return withStore(command, (context) => {
    const log = requireSession(context.store, session).session.path;
    return exportFrom(command, context, session, options, log === null ? [] : [log]);
  });
}

async function exportFrom(
  command: Command,
  context: CommandContext,
  id: string,
  options: Options,
  logs: string[],
): Promise<void> {
  const { out, compaction, step, mask } = options;
  if (options.preview) {
    const preview = await resultOf(context, await context.call('share.preview', { id, compaction }));
    return printResult(command, preview, () => `${stepsLine(preview)}.\n${secretsReport(preview)}`);
  }
  const extension = extname(out ?? '').toLowerCase();
  const format =
    options.format ?? EXPORT_FORMATS.find((one) => EXPORT_EXTENSIONS[one] === extension) ?? 'incident';
  const page: ReportPage = ['.md', '.markdown'].includes(extension) ? 'markdown' : 'html';
  const request = { id, compaction, format, page, step, mask, overwrite: options.force };
  const write = (path: string): Promise<ExportResult> =>
    resultOf(context, startExport(context.jobs, { ...request, path }));
  if (out === '-') return toStdout(write);

  const file = resolve(out ?? exportFilename(request));
  checkOutputFile(file, logs, options.force);
  const { filename: _, ...result } = await write(file);
  printResult(command, { file, ...result }, () => `Wrote ${file}\n${resultReport(result)}`);
}

async function toStdout(write: (path: string) => Promise<ExportResult>): Promise<void> {
  const folder = temporaryFolder('export');
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  // Ctrl-C ends the process at once while it waits for its reader.
  process.once('exit', remove);
  try {
    const path = join(folder, 'export');
    printNotice(resultReport(await write(path)));
    await pipeline(createReadStream(path), process.stdout, { end: false });
  } catch (error) {
    if (errorCode(error) !== 'EPIPE') throw error;
  } finally {
    process.off('exit', remove);
    remove();
  }
}

function stepsLine({ fromStep, toStep, steps }: ExportPreview): string {
  const earlier = steps - (toStep - fromStep + 1);
  return `Steps ${fromStep} to ${toStep}${earlier > 0 ? `, and ${formatCount(earlier)} earlier ${earlier === 1 ? 'step' : 'steps'} that they build on` : ''}`;
}

function resultReport(result: Omit<ExportResult, 'filename'>): string {
  const secrets = result.masked ? secretsReport(result) : 'Secrets are NOT masked.';
  const scope =
    result.format === 'report'
      ? `Drawn from steps ${result.fromStep} to ${result.toStep}`
      : stepsLine(result);
  return `${scope}; ${result.format}, ${formatCount(result.bytes)} bytes.\n${secrets}`;
}

function secretsReport({ secretCount, secrets }: ExportPreview): string {
  if (secretCount === 0) return `Nothing was masked. ${CAUTION}`;
  const rows = secrets.map(({ kind, step, count, context }) => [
    kind,
    String(step ?? 'title'),
    String(count),
    context,
  ]);
  return `Secrets masked: ${formatCount(secretCount)}\n${formatTable(['Kind', 'Step ', 'Times ', 'Where'], rows, '  ')}\n${CAUTION}`;
}
