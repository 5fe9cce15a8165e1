import type { BlockKind } from '../../../../shared/model/content';
import {
  asArray,
  asObject,
  asString,
  isObject,
  type JsonObject,
  objectsIn,
  parseJson,
} from '../../../support/json';
import {
  type BlockDraft,
  contentParts,
  draftText,
  type Message,
  resultBlock,
  speakerOf,
  textBlocks,
} from '../../../wire/blocks';
import { chatToolCalls } from '../../../wire/read/chat';

const JSON_CONTENT = '\0json:';
const SUMMARY_OPENING = /^\s*\[CONTEXT (?:COMPACTION[^\]\n]{0,40}\]|SUMMARY\]:)/;
const SUMMARY_CLOSING = /^--- END OF CONTEXT SUMMARY.*\n{0,2}/m;
const PRIOR_OPENING = /^\s*\[PRIOR CONTEXT[^\]\n]{0,80}\]\n?/;
const PRIOR_CLOSING = /\n{0,2}\[END OF PRIOR CONTEXT[^\]\n]{0,80}\]\s{0,2}/;
const SYNTHETIC =
  /^\s*(?:\[Your active task list|\[System:|\[IMPORTANT: Background process|Continue from the compressed)/;
/** A compaction adds the task list to the last prompt that it keeps. */
const FOLDED_TASK_LIST = '\n\n[Your active task list';
const FALLBACK = /deterministic fallback[\s\S]*## Last Dropped Turns|Summary generation was unavailable/;

/** Null for a row that is no message. */
export function hermesMessage(row: JsonObject): Message | null {
  const content = decodedContent(row.content);
  if (row.role === 'tool') {
    const sent = decodedContent(row.api_content) ?? content;
    return { role: 'tool', blocks: [resultBlock(row.tool_name, row.tool_call_id, sent)] };
  }
  const speaker = speakerOf(row.role);
  if (!speaker) return null;
  const [role, kind] = speaker;
  const said = withSummaryApart(kind, content, row) ?? spoken(kind, content, row);
  const calls = objectsIn(fromJson(row.tool_calls)).map((call) => ({ ...call, id: call.call_id || call.id }));
  const hasCheckpoint = asArray(fromJson(row.codex_reasoning_items)).some(
    (item) => asObject(item).type === 'compaction',
  );
  const blocks: BlockDraft[] = [
    ...(hasCheckpoint ? [{ kind: 'summary' as const, pieces: [], unreadable: true }] : []),
    ...textBlocks('thinking', asString(row.reasoning_content) || asString(row.reasoning)),
    ...said,
    ...chatToolCalls({ tool_calls: calls }),
  ];
  return { role, blocks };
}

export function isSummary({ kind, unreadable }: Pick<BlockDraft, 'kind' | 'unreadable'>): boolean {
  return kind === 'summary' && !unreadable;
}

export function isFallback(summary: BlockDraft): boolean {
  return FALLBACK.test(draftText(summary));
}

/** A column of JSON is text in the database, and decoded in an export. */
export function fromJson(value: unknown): unknown {
  return typeof value === 'string' ? parseJson(value) : value;
}

function decodedContent(value: unknown): unknown {
  const isEncoded = typeof value === 'string' && value.startsWith(JSON_CONTENT);
  const content = isEncoded ? (parseJson(value.slice(JSON_CONTENT.length)) ?? value) : value;
  return isObject(content) && content._multimodal ? (content.content ?? content.text_summary) : content;
}

/** What the model received is often the prompt with recalled memory after it. */
function spoken(kind: BlockKind, content: unknown, row: JsonObject): BlockDraft[] {
  const sent = asString(row.api_content);
  if (typeof content !== 'string') return textBlocks(kind, content);
  if (kind !== 'prompt') return textBlocks(kind, sent || content);
  if (row.display_kind === 'hidden' || SYNTHETIC.test(content))
    return textBlocks('injected', sent || content);
  if (sent && !sent.startsWith(content)) return textBlocks(kind, sent);
  const folded = content.indexOf(FOLDED_TASK_LIST);
  const end = folded === -1 ? content.length : folded;
  return [
    ...textBlocks(kind, content.slice(0, end)),
    ...textBlocks('injected', (sent || content).slice(end).trimStart()),
  ];
}

/** To keep roles alternating, Hermes can put a real message before or after the summary in one row. */
function withSummaryApart(kind: BlockKind, content: unknown, row: JsonObject): BlockDraft[] | null {
  const { pieces } = contentParts(content);
  const text = pieces.filter((piece) => typeof piece === 'string').join('\n');
  const priorEnd = PRIOR_OPENING.test(text) ? PRIOR_CLOSING.exec(text) : null;
  if (!priorEnd && !SUMMARY_OPENING.test(text) && !asFlag(row._compressed_summary)) return null;
  const prior = priorEnd ? text.slice(0, priorEnd.index).replace(PRIOR_OPENING, '') : '';
  const rest = priorEnd ? text.slice(priorEnd.index + priorEnd[0].length) : text;
  const closing = SUMMARY_CLOSING.exec(rest);
  const end = closing ? closing.index + closing[0].length : rest.length;
  const following = rest.slice(end).trim() === '' ? '' : rest.slice(end);
  return [
    ...spoken(kind, prior, {}),
    { kind: 'summary', pieces: [following ? rest.slice(0, end).trimEnd() : rest] },
    ...spoken(kind, following, {}),
  ];
}

/** Undefined where the column is missing. */
export function asFlag(value: unknown): boolean | undefined {
  return typeof value === 'number' || typeof value === 'boolean' ? Boolean(value) : undefined;
}
