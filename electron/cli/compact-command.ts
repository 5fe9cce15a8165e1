import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import type { CompactedCopy } from '../../shared/api/calls/engine';
import { MemscopeError } from '../../shared/model/errors';
import type { WindowExport, WindowExportFormat } from '../../shared/model/window-export';
import { saveFiles } from '../support/save-files';
import { type EngineFlags, settingsOf } from './engine-flags';
import { printResult } from './output';
import { checkOutputFile, logsReadFor } from './output-file';
import { copyModelSettings, withPath } from './run';

export interface CompactOptions extends EngineFlags {
  out?: string;
  force?: boolean;
  format: WindowExportFormat;
  step?: number;
  focus?: string;
  summary?: string;
  pin?: string[];
}

export function runCompact(command: Command, path: string, options: CompactOptions): Promise<void> {
  const { out, force, format, strategy, summarizer, focus, summary, step, pin: pins } = options;
  if (summary !== undefined && (strategy === 'mask' || strategy === 'truncate')) {
    throw new MemscopeError(
      'bad-input',
      `The ${strategy} strategy writes no summary, so it takes no --summary.`,
    );
  }
  return withPath(command, path, async ({ store, call, id }) => {
    const logs = logsReadFor(path, store);
    // Before a model is paid for. The name of a file in a folder is known only afterwards.
    if (out !== undefined && !isFolder(out)) checkOutputFile(out, logs, force);
    if (summarizer === 'model') copyModelSettings(command, store);
    const request = { id, step, settings: settingsOf(options), pins, focus, summary };
    const { sessionId: fork, ...result } = await call('compact.copy', request);
    const isUsable = result.outcome === 'committed' || result.outcome === 'no-range';
    const file =
      isUsable && out !== undefined
        ? save(out, await call('engine.export', { id: fork, format }), logs, force)
        : null;
    printResult(command, { ...result, file }, () => report(result, file));
    if (!isUsable) process.exitCode = 1;
  });
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function save(out: string, { filename, text }: WindowExport, logs: string[], force?: boolean): string {
  const file = isFolder(out) ? join(out, filename) : out;
  checkOutputFile(file, logs, force);
  saveFiles([[file, text]], { overwrite: force });
  return file;
}

function report(
  { outcome, message, summary }: Omit<CompactedCopy, 'sessionId'>,
  file: string | null,
): string {
  const saved = file && `Saved the ${outcome === 'committed' ? 'new' : 'unchanged'} window to ${file}.`;
  const ending = outcome === 'failed' ? `The compaction failed: ${message}` : message;
  return [summary && `${summary}\n`, ending, saved].filter(Boolean).join('\n');
}
