import type { BlockKind } from '../../../../shared/model/content';
import { asObject, asObjects, asString, type JsonObject } from '../../../support/json';
import type { BlockDraft, Message } from '../../../wire/blocks';
import { anthropicBlocks } from '../../../wire/read/anthropic';

const ROLES = ['user', 'assistant', 'system', 'tool'] as const;
const LEGACY_SUMMARY_END = /^\[atman:compact seq_start=\d+ seq_end=\d+ count=\d+\]\s*$/;
const LEGACY_MARKER = '[atman:compact ';

/** One block for each part, in order. Most parts are spelled as in the Anthropic API. */
export function atmanMessage(message: JsonObject, eventType = ''): Message {
  const role =
    ROLES.find((it) => it === message.role) ?? ROLES.find((it) => eventType.startsWith(it)) ?? 'user';
  const isTyped =
    message.origin === undefined || message.origin === 'user' || message.origin === 'interjection';
  const kinds: Record<typeof role, BlockKind> = {
    assistant: 'reply',
    system: 'injected',
    tool: 'injected',
    user: isTyped ? 'prompt' : 'injected',
  };
  const blocks = asObjects(message.parts).flatMap((part): BlockDraft[] => {
    const summary = role === 'system' ? summaryIn(part) : undefined;
    if (summary !== undefined) return [{ kind: 'summary', pieces: [summary] }];
    if (part.type !== 'context_record') return anthropicBlocks([part], kinds[role]);
    const body = asObject(part.body);
    return [{ kind: 'injected', pieces: [asString(body.text) ?? asString(body.content) ?? body] }];
  });
  return { role, blocks };
}

function summaryIn(part: JsonObject): string | undefined {
  if (part.type === 'compact_summary') return asString(part.summary) ?? '';
  const text = asString(part.text) ?? '';
  const marker = text.lastIndexOf(LEGACY_MARKER);
  return marker >= 0 && LEGACY_SUMMARY_END.test(text.slice(marker))
    ? text.slice(0, marker).trimEnd()
    : undefined;
}
