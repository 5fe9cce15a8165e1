const WHOLE = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const DATE_TIME = new Intl.DateTimeFormat(undefined, {
  dateStyle: 'medium',
  timeStyle: 'medium',
  hourCycle: 'h23',
});
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

/** 154,992 */
export function formatCount(value: number): string {
  return WHOLE.format(value);
}

/** 155k */
export function formatCompact(value: number): string {
  return COMPACT.format(Math.round(value)).replace('K', 'k');
}

/** "1 step", "2 steps" */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** A share from 0 to 1. */
export function formatPercent(share: number): string {
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(share * 100)}%`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  const value = bytes / 1000 ** power;
  return `${value.toFixed(power > 0 && value < 10 ? 1 : 0)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

/** The two largest units: "3h 12m". */
export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < MINUTE_MS) return `${Math.floor(ms / 1000)}s`;
  const pair = (large: number, largeUnit: string, small: number, smallUnit: string): string => {
    const rest = Math.floor((ms % large) / small);
    return `${Math.floor(ms / large)}${largeUnit}${rest > 0 ? ` ${rest}${smallUnit}` : ''}`;
  };
  if (ms < HOUR_MS) return pair(MINUTE_MS, 'm', 1000, 's');
  return ms < DAY_MS ? pair(HOUR_MS, 'h', MINUTE_MS, 'm') : pair(DAY_MS, 'd', HOUR_MS, 'h');
}

/** A log can hold a number that is no date, on which `Intl` throws. */
function formatWith(format: Intl.DateTimeFormat, time: number): string {
  return Number.isNaN(new Date(time).getTime()) ? 'invalid time' : format.format(time);
}

export function formatDateTime(time: number): string {
  return formatWith(DATE_TIME, time);
}

export function formatClock(time: number): string {
  return formatWith(CLOCK, time);
}

/** "5m ago" within a week, and the date after that. */
export function formatAgo(time: number, now = Date.now()): string {
  const ms = now - time;
  if (ms < -MINUTE_MS || ms >= 7 * DAY_MS) return formatWith(DATE, time);
  return ms < MINUTE_MS ? 'just now' : `${formatDuration(ms).split(' ')[0]} ago`;
}
