import type { Command } from 'commander';
import type { JobProgress } from '../../shared/model/job';
import type { ImportWarning } from '../../shared/model/session';

/** Control and direction characters, with which a log could rewrite the terminal. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;
const WARNINGS_SHOWN = 20;

export function printable(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(UNPRINTABLE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** With `--json` the object, else the report. */
export function printResult(command: Command, json: object, report: () => string): void {
  const text = command.optsWithGlobals().json ? JSON.stringify(json, null, 2) : printable(report());
  process.stdout.write(`${text}\n`);
}

export function printWarnings(warnings: ImportWarning[]): void {
  for (const { file, line, message } of warnings.slice(0, WARNINGS_SHOWN)) {
    console.error(printable(`warning: ${file}${line === null ? '' : `, line ${line}`}: ${message}`));
  }
  if (warnings.length > WARNINGS_SHOWN)
    console.error(`warning: and ${warnings.length - WARNINGS_SHOWN} more; "inspect --json" lists them`);
}

/** One line that rewrites itself, on a terminal only. `null` clears it. */
export function showProgress(label: string, progress: JobProgress | null): void {
  if (!process.stderr.isTTY) return;
  const share = progress?.total
    ? ` ${Math.min(100, Math.floor((100 * progress.done) / progress.total))}%`
    : '…';
  process.stderr.write(`\r\u001b[K${progress ? `${label}${share}` : ''}`);
}
