import type { Fixture } from '../../../testing/fixture';

const ask = { role: 'user', content: [{ type: 'input_text', text: 'List' }] };
const thought = { type: 'reasoning', summary: [{ type: 'summary_text', text: 'Use ls.' }] };
const call = { type: 'function_call', name: 'ls', call_id: 'c1', arguments: '{}' };
const output = { type: 'function_call_output', call_id: 'c1', output: 'a.txt' };
const answer = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'One.' }] };
const window = ['prompt: List', 'thinking: Use ls.', 'tool-call: ls {}', 'tool-result: a.txt', 'reply: One.'];

export const fixtures: Fixture[] = [
  {
    name: 'an item on each line',
    lines: [ask, thought, call, output, answer],
    counts: [1, 2, 1, 1, 0, null],
    window,
  },
  {
    name: 'responses chained by id',
    lines: [
      {
        id: 'r1',
        instructions: 'Be brief.',
        input: [ask],
        output: [thought, call],
        usage: { input_tokens: 30 },
      },
      {
        id: 'r2',
        previous_response_id: 'r1',
        instructions: 'Be brief.',
        input: [output],
        output: [answer],
        usage: { input_tokens: 50, input_tokens_details: { cached_tokens: 30 } },
      },
    ],
    counts: [1, 2, 1, 1, 0, 50],
    window: ['system: Be brief.', ...window],
  },
];
