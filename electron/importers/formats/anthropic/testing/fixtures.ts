import type { Fixture } from '../../../testing/fixture';

const use = (id: string) => ({ type: 'tool_use', id, name: 'ls', input: { id } });
const result = (id: string) => ({ type: 'tool_result', tool_use_id: id, content: `from ${id}` });

export const messages = [
  { role: 'user', content: 'List' },
  { role: 'assistant', content: [use('a'), use('b')] },
  { role: 'user', content: [result('a'), result('b')] },
];
const answer = {
  type: 'message',
  role: 'assistant',
  content: [{ type: 'text', text: 'Two.' }],
  stop_reason: 'end_turn',
  usage: { input_tokens: 1, cache_creation_input_tokens: 20, cache_read_input_tokens: 300 },
};
const window = [
  'prompt: List',
  'tool-call: ls {"id":"a"}',
  'tool-call: ls {"id":"b"}',
  'tool-result: from a',
  'tool-result: from b',
  'reply: Two.',
];

export const fixtures: Fixture[] = [
  { name: 'a message on each line', lines: [...messages, answer], counts: [1, 2, 2, 2, 0, 321], window },
  {
    name: 'a request and its response',
    document: { request: { system: [{ type: 'text', text: 'Be brief.' }], messages }, response: answer },
    counts: [1, 2, 2, 2, 0, 321],
    window: ['system: Be brief.', ...window],
  },
];
