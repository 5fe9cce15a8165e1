import type { BlockKind } from '../../../shared/model/content';
import type { Step } from '../../../shared/model/step';
import { readCall } from '../../analysis/actions/tool-calls';
import { standingInstructions } from '../../analysis/facts/instructions';
import { sharedTerms, termsOf } from '../../analysis/text/terms';
import { oneLine } from '../../support/text';
import { type ParsedEntry, packEntries, parseEntries } from './entries';
import type { SummaryEntry } from './entry';
import { factEntries, OPEN_TASK, recencyIn } from './fact-entries';
import { restoreEntries } from './restore-entries';
import type { Section, Summarizer, SummaryRequest } from './summarizer';

const MAX_ENTRY_CHARS = 400;
const MIN_ENTRY_CHARS = 20;
const MAX_PROSE_CHARS = 6000;
const WISH_BOOST = 6;
const DECISION =
  /\b(?:decided|chose|going with|settled on|opted|instead of|rather than|root cause|the (?:fix|cause|problem|issue|reason) (?:is|was))\b/i;
const SENTENCE_END = /(?<=[.!?])\s+|\n+/;

/** What a line of the previous summary is worth. Its place in time is before all that is new. */
const CARRIED_VALUE: Record<Section, number> = {
  objective: 100,
  instructions: 25,
  decisions: 6,
  files: 5,
  errors: 2,
  work: 2,
  next: 1,
};
const CARRIED_REQUEST_VALUE = 2;
const CARRIED_LIST_ITEM_VALUE = 0.7;
/** Edited files and open tasks are the work in hand. */
const UNFINISHED_BOOST = 3;

type OfflineRequest = Omit<SummaryRequest, 'signal'>;

/** Fills the sections from the log's own words, by rules. The same request gives the same summary. */
export const extractiveSummarizer: Summarizer = {
  name: 'extractive',
  contextTokens: () => null,
  summarize: async (request) => extractSummary(request),
};

export function extractSummary(request: OfflineRequest): string {
  const { previous, messages, kept, budgetTokens, countTokens } = request;
  const hasNewPlan = setsTasks([...messages, ...kept]);
  const carried = carriedEntries(previous).filter(({ text }) => !(hasNewPlan && text.startsWith(OPEN_TASK)));
  const entries = [
    ...carried,
    ...(carried.some((entry) => entry.section === 'objective') ? [] : objectiveEntries(request)),
    ...restoreEntries(messages, kept),
    ...factEntries(messages, kept),
    ...replyEntries(messages),
  ];
  const wishes = [request.focus, request.note].filter(Boolean).join(' ');
  const summary = packEntries(favour(entries, wishes, messages), budgetTokens, countTokens);
  return summary || `${messages.length} earlier messages left out.`;
}

/** A to-do list is always written whole, so a new one says which of the earlier tasks are still open. */
function setsTasks(steps: readonly Step[]): boolean {
  return steps.some(({ blocks }) =>
    blocks.some((block) => block.kind === 'tool-call' && readCall(block).tasks !== null),
  );
}

function textsOf(steps: readonly Step[], ...kinds: BlockKind[]): { text: string; step: number }[] {
  return steps.flatMap(({ step, blocks }) =>
    blocks
      .filter((block) => kinds.includes(block.kind) && !block.unreadable)
      .map(({ text }) => ({ text, step })),
  );
}

function sentencesOf(text: string): string[] {
  return text
    .slice(0, MAX_PROSE_CHARS)
    .replace(/```[\s\S]*?(?:```|$)/g, '\n')
    .split(SENTENCE_END)
    .map((sentence) => oneLine(sentence.replace(/^[-*•#\s]+|\*\*/g, ''), MAX_ENTRY_CHARS))
    .filter((sentence) => sentence.length >= MIN_ENTRY_CHARS && !sentence.startsWith('|'));
}

function carriedEntries(previous: string | null): SummaryEntry[] {
  return parseEntries(previous ?? '').map((entry, index, all) => {
    const text = oneLine(entry.text, MAX_ENTRY_CHARS + 100);
    const isRule = entry.section === 'instructions' && isStandingRule(text);
    const value = entry.section === 'instructions' && !isRule ? CARRIED_REQUEST_VALUE : carriedValue(entry);
    const section = entry.section === 'next' ? 'work' : entry.section;
    return {
      ...entry,
      section,
      text,
      value,
      order: index - all.length,
      essential: isRule || section === 'objective',
    };
  });
}

function carriedValue({ section, text, list, file }: ParsedEntry): number {
  if (list) return CARRIED_LIST_ITEM_VALUE;
  return (
    CARRIED_VALUE[section] * (file?.verb === 'Edited' || text.startsWith(OPEN_TASK) ? UNFINISHED_BOOST : 1)
  );
}

function isStandingRule(text: string): boolean {
  return standingInstructions(text).length > 0;
}

function objectiveEntries({ messages, kept, budgetTokens, countTokens }: OfflineRequest): SummaryEntry[] {
  const [first] = textsOf([...messages, ...kept], 'prompt').sort((a, b) => a.step - b.step);
  if (!first) return [];
  const whole = oneLine(first.text, MAX_ENTRY_CHARS);
  const share = Math.min(1, budgetTokens / 4 / Math.max(1, countTokens(whole)));
  const text = oneLine(whole, Math.max(MIN_ENTRY_CHARS, Math.floor(whole.length * share)));
  return [{ section: 'objective', text, value: 100, order: first.step, essential: true }];
}

/** From the agent's own words: how each turn ended, what it decided, and what it was about to do. */
function replyEntries(messages: readonly Step[]): SummaryEntry[] {
  const recency = recencyIn(messages);
  const closing = new Set(
    messages
      .filter(({ blocks }) => !blocks.some((block) => block.kind === 'tool-call'))
      .map(({ step }) => step),
  );
  const replies = textsOf(messages, 'reply').map(({ text, step }) => ({
    step,
    sentences: sentencesOf(text),
  }));
  const entries = replies.flatMap(({ step, sentences }) =>
    sentences.flatMap((text, index): SummaryEntry[] => {
      if (DECISION.test(text))
        return [{ section: 'decisions', text, value: 12 * recency(step), order: step }];
      const reports = index === 0 && closing.has(step) && !text.endsWith(':');
      return reports ? [{ section: 'work', text, value: 10 * recency(step), order: step }] : [];
    }),
  );
  const last = replies.findLast(({ sentences }) => sentences.length > 0);
  const parting = last?.sentences.at(-1);
  if (!last || !parting) return entries;
  const text = `The agent last said: ${parting}`;
  return [...entries, { section: 'next', text, value: 40, order: last.step, essential: true }];
}

/** A focus or a reviewer's note raises what shares its words, and brings in the passages that do. */
function favour(entries: SummaryEntry[], wishes: string, messages: readonly Step[]): SummaryEntry[] {
  const wanted = termsOf(wishes);
  if (wanted.size === 0) return entries;
  const recency = recencyIn(messages);
  const passages = textsOf(messages, 'prompt', 'reply', 'tool-result').flatMap(({ text, step }) =>
    sentencesOf(text).map(
      (passage): SummaryEntry => ({ section: 'work', text: passage, value: recency(step), order: step }),
    ),
  );
  const raised = (entry: SummaryEntry): SummaryEntry => {
    const shared = sharedTerms(wanted, termsOf(entry.text));
    return { ...entry, value: entry.value * (1 + WISH_BOOST * shared ** 2) };
  };
  const relevant = passages.filter(({ text }) => sharedTerms(wanted, termsOf(text)) > 0);
  return [...entries, ...relevant].map(raised);
}
