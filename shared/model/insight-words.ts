import type { Insights } from './insights';
import { withThousands } from './thousands';
import { type CarriedKind, type MishapKind, type MissCause, UNLOGGED } from './usage';

/** The words that the command and the screen share. */

export const CARRIED_LABELS: Record<CarriedKind, string> = {
  content: 'Kind',
  tool: 'Tool',
  file: 'File',
  command: 'Command',
  server: 'MCP server',
  instructions: 'Instruction file',
  skill: 'Skill',
};

export const MISS_LABELS: Record<MissCause, string> = {
  idle: 'An idle gap',
  prefix: 'A changed prefix',
  model: 'A new model',
  compaction: 'A compaction',
};

export const MISHAP_LABELS: Record<MishapKind, string> = {
  correction: 'Correction',
  failure: 'Failure',
  'lost-rule': 'Lost rule',
};

const CONTENT_LABELS: Record<string, string> = {
  system: 'System prompt and tools',
  summary: 'Summaries',
  injected: 'Injected text',
  prompt: 'Prompts',
  reply: 'Replies',
  thinking: 'Thinking',
  'tool-call': 'Tool calls',
  'tool-result': 'Tool results',
  [UNLOGGED]: 'Unlogged',
};

export function carriedName(kind: CarriedKind, name: string): string {
  return kind === 'content' ? (CONTENT_LABELS[name] ?? name) : name;
}

/** Without `Intl`, whose first use takes a command longer than all its sums. */
export function formatUsd(costUsd: number | null): string {
  if (costUsd === null) return 'unknown';
  if (costUsd > 0 && costUsd < 0.005) return '<$0.01';
  return `$${costUsd.toFixed(2).replace(/\B(?=(\d{3})+\.)/g, ',')}`;
}

/** 634M */
export function shortCount(count: number): string {
  const rounded = Number(Math.round(count).toPrecision(3));
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, rounded)) / 3));
  return `${Number((rounded / 1000 ** power).toPrecision(3))}${['', 'k', 'M', 'B', 'T'][power]}`;
}

export function counted(count: number, noun: string): string {
  return `${withThousands(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function shareOf(part: number, whole: number): string {
  const percent = (100 * part) / (whole || 1);
  return percent > 0 && percent < 0.5 ? '<1%' : `${Math.round(percent)}%`;
}

export function headlineOf({ totals, carrying }: Insights): string {
  const { sessions, calls, inputTokens, costUsd, unpricedCalls } = totals;
  if (calls === 0) return `${counted(sessions, 'session')} logged no usage, so the cost is unknown.`;
  const cost =
    costUsd === null
      ? `read ${shortCount(inputTokens)} tokens, at an unknown price`
      : `cost ${unpricedCalls > 0 ? 'at least ' : ''}${formatUsd(costUsd)} at list price`;
  const largest = carrying.content.find(({ name }) => name !== UNLOGGED);
  const filled = largest
    ? `, and ${carriedName('content', largest.name).toLowerCase()} filled ${shareOf(largest.tokens, carriedTokens(carrying))} of the context`
    : '';
  return `${counted(sessions, 'session')} ${cost}${filled}.`;
}

/** The input of the calls whose windows are known. */
export function carriedTokens(carrying: Insights['carrying']): number {
  return carrying.content.reduce((sum, { tokens }) => sum + tokens, 0);
}

/** What the totals leave out. */
export function caveatsOf({ totals, models }: Insights): string[] {
  const unpriced = models.filter(({ unpricedCalls }) => unpricedCalls > 0);
  const names = unpriced.slice(0, 3).map(({ name }) => name ?? 'a model that is not logged');
  const more = unpriced.length > names.length ? ` and ${unpriced.length - names.length} more` : '';
  return [
    totals.unpricedCalls > 0 &&
      `The cost leaves out ${counted(totals.unpricedCalls, 'call')}: there is no list price for ${names.join(', ')}${more}.`,
    totals.unloggedCalls > 0 &&
      `The totals leave out ${counted(totals.unloggedCalls, 'response')} whose usage is not logged.`,
  ].filter((text) => text !== false);
}
