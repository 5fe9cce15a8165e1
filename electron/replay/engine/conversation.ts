import type { Mix } from '../../../shared/model/replay';
import type { Step } from '../../../shared/model/step';
import type { NewMessage } from '../../engine/append';
import { syntheticMessages } from '../synthetic';

/** The synthetic log as a conversation, in which every call is answered before the agent goes on. */
export function* syntheticConversation(count: number, seed: number, mix: Mix): Generator<NewMessage> {
  const unanswered: string[] = [];
  let id = 0;
  for (const { kind, text } of syntheticMessages(count, seed, mix, true)) {
    const callId = `call-${id++}`;
    if (kind === 'tool') {
      unanswered.push(callId);
      const input = JSON.stringify({ input: text });
      yield { role: 'assistant', blocks: [{ kind: 'tool-call', tool: 'run', callId, text: input }] };
    } else if (kind === 'echo') {
      yield { role: 'tool', blocks: [{ kind: 'tool-result', callId: unanswered.shift(), text }] };
    } else if (kind === 'user' || kind === 'note') {
      yield { role: 'user', blocks: [{ kind: kind === 'user' ? 'prompt' : 'injected', text }] };
    } else yield { role: 'assistant', blocks: [{ kind: 'reply', text }] };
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
