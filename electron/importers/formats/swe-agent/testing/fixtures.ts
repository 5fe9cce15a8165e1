import type { Fixture } from '../../../testing/fixture';

export const history = [
  { role: 'system', content: 'Fix bugs.' },
  { role: 'user', content: 'An example.', is_demo: true },
  { role: 'user', content: 'Fix this one.' },
  { role: 'assistant', content: 'Look.\n```\nopen a.py\n```', thought: 'Look.', action: 'open a.py' },
  { role: 'user', content: 'print(1)\nbash-$' },
  { role: 'assistant', content: 'Done.\n```\nsubmit now\n```', thought: 'Done.', action: 'submit now' },
];
export const trajectory = [
  { thought: 'Look.', action: 'open a.py', observation: 'print(1)' },
  { thought: 'Done.', action: 'submit now', observation: 'diff --git' },
];

export const fixtures: Fixture[] = [
  {
    name: 'a run with a demonstration',
    document: { trajectory, history, info: { model_stats: { tokens_sent: 900, api_calls: 2 } } },
    counts: [1, 2, 2, 2, 0, null],
    window: [
      'system: Fix bugs.',
      'injected: An example.',
      'prompt: Fix this one.',
      'reply: Look.',
      'tool-call: open a.py',
      'tool-result: print(1)\nbash-$',
      'reply: Done.',
      'tool-call: submit now',
    ],
  },
];
