import type { Fixture } from '../../../testing/fixture';

const messages = [
  ['user', 'Use port 8080.'],
  ['tool', 'ls {"path":"café"}'],
  ['echo', 'a.txt'],
  ['talk', 'Done.'],
].map(([kind, text], i) => ({ i, kind, text, date: `2026-01-05T09:00:0${i}.000Z` }));

export const fixtures: Fixture[] = [
  {
    name: 'a store with a saved view',
    folder: {
      'main/2026-01-05.jsonl': messages,
      'tree/2026-01-05.jsonl': [
        { l: 0, i: 0, text: 'user: Use port 8080.' },
        { l: 0, i: 1, text: 'tool: ls' },
        { l: 1, i: 0, text: 'The port is 8080.' },
      ],
      'view.json': [{ parts: [[1, 0]], merging: false }],
    },
    counts: [1, 2, 1, 1, 0, null],
    window: ['prompt: Use port 8080.', 'tool-call: ls {"path":"café"}', 'tool-result: a.txt', 'reply: Done.'],
  },
];
