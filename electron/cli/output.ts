import type { Command } from 'commander';
import type { JobProgress } from '../../shared/model/job';
import type { ImportWarning } from '../../shared/model/session';
import { inertJson, spellHidden } from '../support/inert-text';

const WARNINGS_SHOWN = 20;

/** With `--json` the object, else the report. Text from a log cannot drive the terminal in either. */
export function printResult(command: Command, json: object, report: () => string, jsonIndent = 2): void {
  const text = command.optsWithGlobals().json ? inertJson(json, jsonIndent) : spellHidden(report());
  process.stdout.write(`${text}\n`);
}

/** To stderr. */
export function printNotice(text: string): void {
  console.error(spellHidden(text));
}

export function printWarning(message: string): void {
  printNotice(`warning: ${message}`);
}

export function printWarnings(warnings: ImportWarning[]): void {
  for (const { file, line, message } of warnings.slice(0, WARNINGS_SHOWN))
    printWarning(`${file}${line === null ? '' : `, line ${line}`}: ${message}`);
  if (warnings.length > WARNINGS_SHOWN)
    printWarning(`and ${warnings.length - WARNINGS_SHOWN} more; "inspect --json" lists them`);
}

/** One line that rewrites itself, on a terminal only. `null` clears it. */
export function showProgress(label: string, progress: JobProgress | null): void {
  if (!process.stderr.isTTY) return;
  const share = progress?.total
    ? ` ${Math.min(100, Math.floor((100 * progress.done) / progress.total))}%`
    : '…';
  process.stderr.write(`\r\u001b[K${progress ? `${spellHidden(label)}${share}` : ''}`);
}
