import type { TokenCounter } from '../../models/counters';
import type { SummaryEntry } from './entry';
import { arrangeFiles, parseFileLine } from './file-entries';
import { SECTIONS, type Section } from './summarizer';

const LIST_SEPARATOR = ' · ';
export const LISTS = { names: 'Names', links: 'Links', searched: 'Searched', figures: 'Figures' } as const;
/** The user's words come first, but may not crowd out everything else. */
const MAX_ESSENTIAL_SHARE = 0.6;

/** The most valuable entries that fit the budget, as Markdown. */
export function packEntries(
  entries: readonly SummaryEntry[],
  budgetTokens: number,
  countTokens: TokenCounter,
): string {
  const priced = distinct(arrangeFiles(entries, budgetTokens, countTokens)).map((entry) => ({
    entry,
    cost: Math.max(1, countTokens(entry.list ? LIST_SEPARATOR + entry.text : `\n- ${entry.text}`)),
  }));
  const chosen = new Set<SummaryEntry>();
  const opened = new Set<string>();
  let spent = 0;
  const take = (limit: number, { entry, cost }: (typeof priced)[number]): void => {
    const frames = [`\n\n## ${SECTIONS[entry.section]}`, ...(entry.list ? [`\n- ${entry.list}: `] : [])];
    const unopened = frames.filter((frame) => !opened.has(frame));
    const price = unopened.reduce((sum, frame) => sum + countTokens(frame), cost);
    if (chosen.has(entry) || spent + price > limit) return;
    chosen.add(entry);
    for (const frame of unopened) opened.add(frame);
    spent += price;
  };
  const essentials = priced
    .filter(({ entry }) => entry.essential)
    .sort((a, b) => b.entry.value - a.entry.value);
  for (const item of essentials) take(budgetTokens * MAX_ESSENTIAL_SHARE, item);
  for (const item of priced.sort((a, b) => b.entry.value / b.cost - a.entry.value / a.cost))
    take(budgetTokens, item);

  // The whole can count for a little more than its parts.
  const kept = [...chosen];
  while (kept.length > 0 && countTokens(render(kept)) > budgetTokens) kept.pop();
  return render(kept);
}

function distinct(entries: readonly SummaryEntry[]): SummaryEntry[] {
  const best = new Map<string, SummaryEntry>();
  for (const entry of entries) {
    const key = `${entry.section}:${entry.text}`;
    if (entry.text !== '' && entry.value > (best.get(key)?.value ?? 0)) best.set(key, entry);
  }
  return [...best.values()];
}

function render(entries: readonly SummaryEntry[]): string {
  const inOrder = entries.toSorted((a, b) => a.order - b.order);
  const sections = Object.entries(SECTIONS).map(([section, heading]) => {
    const own = inOrder.filter((entry) => entry.section === section);
    const lines = own.filter((entry) => !entry.list).map((entry) => entry.text);
    for (const label of new Set(own.flatMap((entry) => entry.list ?? []))) {
      const items = own.filter((entry) => entry.list === label).map((entry) => entry.text);
      lines.push(`${label}: ${items.join(LIST_SEPARATOR)}`);
    }
    return lines.length === 0 ? '' : [`## ${heading}`, ...lines.map((line) => `- ${line}`)].join('\n');
  });
  return sections.filter(Boolean).join('\n\n');
}

const HEADING = /^(?:#{1,6}\s+(.+)|(?:\d+\.\s+)?\*{0,2}([A-Z][\w ,'&/-]{2,60}):\*{0,2})$/;
const SECTION_CUES: [Section, RegExp][] = [
  ['instructions', /instruction|constraint|preference|user messages/i],
  ['objective', /objective|goal|primary request|intent/i],
  ['decisions', /decision|concept/i],
  ['errors', /error|problem/i],
  ['files', /file/i],
  ['next', /next|pending/i],
];

export type ParsedEntry = Pick<SummaryEntry, 'section' | 'text' | 'list' | 'file'>;

/** Reads a summary back into entries: one of ours exactly, and any other by its headings and lines. */
export function parseEntries(summary: string): ParsedEntry[] {
  const entries: ParsedEntry[] = [];
  let section: Section = 'work';
  let inCode = false;
  for (const line of summary.split('\n').map((raw) => raw.trim())) {
    if (line.startsWith('```')) inCode = !inCode;
    if (inCode || line.startsWith('```') || line === '') continue;
    const heading = HEADING.exec(line);
    if (heading) {
      section = SECTION_CUES.find(([, cue]) => cue.test(heading[1] ?? heading[2] ?? ''))?.[0] ?? 'work';
      continue;
    }
    const text = line.replace(/^[-*•]\s+/, '');
    entries.push(...parseLine(section, text));
  }
  return entries;
}

function parseLine(section: Section, text: string): ParsedEntry[] {
  const files = section === 'files' ? parseFileLine(text, LIST_SEPARATOR) : [];
  if (files.length > 0) return files.map((file) => ({ section, text: file.path, file }));
  const list = Object.values(LISTS).find((label) => text.startsWith(`${label}: `));
  if (!list) return [{ section, text }];
  return text
    .slice(list.length + 2)
    .split(LIST_SEPARATOR)
    .map((item) => ({ section, text: item, list }));
}
