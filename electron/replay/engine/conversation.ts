import type { LazyStep, Step } from '../../../shared/model/step';
import type { NewMessage } from '../../engine/append';
import { answeredId, type ChatMessage, callsOf, textOf } from '../subject/chat';

/** The synthetic chat that a subject gets, for the engine, which so meets the same hardships. */
export function* conversationOf(chat: Iterable<{ message: ChatMessage }>): Generator<NewMessage> {
  for (const { message } of chat) {
    const [text, callId] = [textOf(message), answeredId(message)];
    const calls = callsOf(message).map(
      ({ id, tool, arguments: input }) => ({ kind: 'tool-call', tool, callId: id, text: input }) as const,
    );
    if (callId !== null) yield { role: 'tool', blocks: [{ kind: 'tool-result', callId, text }] };
    else if (message.role === 'system') yield { role: 'system', blocks: [{ kind: 'system', text }] };
    else if (message.role === 'user') yield { role: 'user', blocks: [{ kind: 'prompt', text }] };
    else yield { role: 'assistant', blocks: calls.length > 0 ? calls : [{ kind: 'reply', text }] };
  }
}

/** False for what a policy under test must not be given: the agent's own compactions, and unsent messages. */
export function isReplayed({
  type,
  sent,
  blocks,
}: Pick<Step, 'type' | 'sent'> & { blocks: readonly unknown[] }): boolean {
  return type !== 'compaction' && sent && blocks.length > 0;
}

/** A recorded message with its recorded size, but without its time or usage. */
export function toNewMessage({ type, blocks }: Step): NewMessage {
  return {
    role: type === 'compaction' ? 'user' : type,
    blocks: blocks.map(({ length: _length, line: _line, ...block }) => block),
  };
}

export function withTexts({ textOf, ...step }: LazyStep): Step {
  return { ...step, blocks: step.blocks.map((block, at) => ({ ...block, text: textOf(at) })) };
}
