import type { Fixture } from '../../../testing/fixture';

const step = (number: number, role: string, kind: string, text: string, more = {}) => ({
  type: 'step',
  step: number,
  role,
  sourceLine: number + 1,
  time: 1_767_000_000_000 + number,
  sent: true,
  blocks: [{ kind, text, tokens: 5 }],
  call: null,
  ...more,
});

const session = {
  ...{ id: 'shop', format: 'incident', agent: 'Made up', title: 'Rename billing' },
  ...{ project: null, model: null, agentVersion: null, limitTokens: 1000, triggerTokens: null },
};

export const fixtures: Fixture[] = [
  {
    name: 'the steps around a second compaction',
    lines: [
      {
        ...{ type: 'memscope-incident', version: 1, opensAt: 5, from: 3, to: 6, masked: 0, session },
        guards: {
          lock: { holder: 'a', acquiredAt: 1, expiresAt: 2 },
          cooldown: { until: 3, reason: null, strikes: 1 },
          breaker: null,
        },
        counts: { userPrompts: 2, assistantResponses: 1, toolCalls: 0, toolResults: 0 },
      },
      step(2, 'user', 'summary', 'First summary.'),
      step(3, 'user', 'prompt', 'Go on.', { follows: { window: [{ from: 2, to: 2 }], reason: 'excerpt' } }),
      step(4, 'assistant', 'reply', 'Renamed.', {
        call: { contextTokens: 900, cachedTokens: null, outputTokens: 3, model: 'made-up' },
      }),
      { type: 'event', time: null, event: { type: 'cooldown-cleared', by: null } },
      step(5, 'user', 'summary', 'Second summary.', {
        compaction: {
          ...{ kind: 'summary', trigger: 'auto', recordedTokensBefore: 900 },
          window: [
            { step: 5, block: 0 },
            { from: 4, to: 4 },
          ],
        },
      }),
      step(6, 'user', 'prompt', 'Thanks.'),
    ],
    counts: [2, 1, 0, 0, 1, 900],
    window: ['summary: Second summary.', 'reply: Renamed.', 'prompt: Thanks.'],
  },
];
