import { withThousands } from '../../shared/model/thousands';

/** "step 12 (line 31)" */
export function formatPlace(step: number, line: number | null | undefined): string {
  return `step ${step}${typeof line === 'number' ? ` (line ${line})` : ''}`;
}

export function formatCount(count: number | null | undefined): string {
  return count === null || count === undefined ? 'not logged' : withThousands(count);
}

export function isoTime(timeMs: number | null): string | null {
  return timeMs === null ? null : new Date(timeMs).toISOString();
}

/** Columns padded to their widest cell; those whose header ends in a space are set flush right. */
export function formatTable(header: string[], rows: string[][], indent = ''): string {
  const widths = header.map((title, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), title.trim().length),
  );
  const pad = (cell: string, column: number): string =>
    header[column]?.endsWith(' ')
      ? cell.padStart(widths[column] as number)
      : cell.padEnd(widths[column] as number);
  return [header.map((title) => title.trim()), ...rows]
    .map((row) => `${indent}${row.map(pad).join('  ')}`.trimEnd())
    .join('\n');
}
