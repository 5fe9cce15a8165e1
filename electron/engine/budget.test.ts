import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { STRATEGY_NAMES } from '../../shared/model/compaction-settings';
import { estimateTokens } from '../support/tokens';
import { sized } from '../testing/sizes';
import type { NewMessage } from './append';
import { reply, rig, system, toolCall, toolResult, turns, user } from './testing/rig';

const MARKER = /\n\[… (\d+) characters were cut here to fit the context …\]\n/;
const SUMMARIZING = ['summary', 'hybrid', 'tree'] as const;
const REMOVING = [...SUMMARIZING, 'truncate'] as const;

const output = (size: number) => `START${'x'.repeat(size)}END`;
const parallel = (label: string, sizes: number[]): NewMessage[] => [
  { role: 'assistant', blocks: sizes.flatMap((_, n) => toolCall(`${label}-${n}`).blocks) },
  ...sizes.map((size, n) => toolResult(`${label}-${n}`, output(size))),
];

/** The length of the result that a cut text stands for. */
function wholeLength(text: string): number {
  const [marker, characters] = MARKER.exec(text)!;
  return text.length - marker.length + Number(characters);
}

describe.each(STRATEGY_NAMES)('%s', (strategy) => {
  test('cuts an oversized result in the window, with a marker, and keeps it whole in the log', async () => {
    const { engine, id, append, texts, log } = rig(
      { strategy, budgetTokens: 200_000 },
      { countTokens: estimateTokens },
    );
    const whole = output(1_100_000);
    append(user('Read the log.'), toolCall('c'), toolResult('c', whole));
    const { tokens, compaction } = await engine.window(id);
    expect(compaction).toMatchObject({ outcome: 'committed', overTarget: null, tokensAfter: tokens });
    expect(compaction?.message).toContain('One tool result is cut');
    expect(tokens).toBeGreaterThan(25_000);
    expect(tokens).toBeLessThan(31_000);
    expect(texts()).toEqual(['Read the log.', '{"path":"a.ts"}', expect.stringMatching(/^STARTx.+xEND$/s)]);
    expect(wholeLength(texts()[2]!)).toBe(whole.length);
    expect(log()[2]).toBe(whole);

    engine.undo(id);
    expect(texts()[2]).toBe(whole);
  });

  test('of parallel results cuts only the large ones, also when a reminder follows them', async () => {
    const { engine, id, append, texts } = rig({ strategy });
    append(user('go'), ...parallel('c', [300, 50_000, 900, 20_000]), system('Be brief.'));
    await engine.window(id);
    expect(
      texts()
        .slice(2, 6)
        .map((text) => MARKER.test(text)),
    ).toEqual([false, true, false, true]);
  });

  test('treats a window over the budget during the rest as an overflow', async () => {
    const { engine, id, append, events } = rig({ strategy });
    append(user('go'), ...parallel('a', [30_000]));
    await engine.window(id);
    append(...parallel('b', [7000]));
    expect((await engine.window(id)).compaction?.reason).toBe('rest');
    append(...parallel('c', [30_000]));
    expect((await engine.window(id)).tokens).toBeLessThanOrEqual(6000);
    expect(events('compaction-committed').map(({ trigger }) => trigger)).toEqual(['auto', 'overflow']);
  });

  test('reaches its target through huge results, parallel calls, long turns and system messages', async () => {
    const { engine, summarize, pass } = rig();
    summarize.mockImplementation(async ({ budgetTokens }) => 's'.repeat(budgetTokens));
    const size = fc.oneof(fc.nat(3000), fc.nat(3000), fc.nat(60_000));
    const move = fc.oneof(
      { weight: 8, arbitrary: fc.array(size, { minLength: 1, maxLength: 5 }) },
      { weight: 1, arbitrary: fc.constant('system') },
      { weight: 1, arbitrary: fc.constant('turn') },
    );
    let commits = 0;
    const property = fc.asyncProperty(
      fc.array(move, { minLength: 8, maxLength: 16 }),
      fc.integer({ min: 20_000, max: 60_000 }),
      fc.nat(4000),
      fc.constantFrom('in-place', 'rotation'),
      async (moves, budgetTokens, toolSchemaTokens, commitMode) => {
        const id = engine.create({ settings: { strategy, budgetTokens, toolSchemaTokens, commitMode } });
        const rules = ['rule at the start'];
        let request = 'the task';
        engine.append(id, [system(rules[0]!), user(request)]);
        for (const [n, next] of moves.entries()) {
          if (next === 'system') rules.push(`rule ${n}`);
          if (next === 'turn') request = `request ${n}`;
          const added = Array.isArray(next)
            ? parallel(`c${n}`, next)
            : next === 'turn'
              ? [reply('done'), user(request)]
              : [system(rules.at(-1)!)];
          engine.append(id, added);
          await pass(20);
          const { tokens, limits, compaction, messages } = await engine.window(id);
          const isCommitted = compaction?.outcome === 'committed';
          commits += Number(isCommitted);
          expect(tokens).toBeLessThanOrEqual(isCommitted ? limits.targetTokens : budgetTokens);

          const blocks = messages.flatMap(({ step }) => step.blocks);
          const ofKind = (wanted: string) => blocks.filter(({ kind }) => kind === wanted);
          expect(ofKind('system').map(({ text }) => text)).toEqual(rules);
          expect(ofKind('prompt').at(-1)?.text).toBe(request);
          const results = ofKind('tool-result');
          expect(results.map(({ callId }) => callId)).toEqual(
            ofKind('tool-call').map(({ callId }) => callId),
          );
          if (!Array.isArray(next)) continue;
          const lengths = results
            .slice(-next.length)
            .map(({ text }) => (MARKER.test(text) ? wholeLength(text) : text.length));
          expect(lengths).toEqual(next.map((characters) => output(characters).length));
        }
      },
    );
    await fc.assert(property, { seed: 12, numRuns: sized(8, 40) });
    expect(commits).toBeGreaterThan(30);
  });
});

test('a result that was cut can be cut again and masked, and still tells its whole length', async () => {
  const { engine, id, append, texts } = rig({ strategy: 'mask' });
  append(user('go'), ...parallel('a', [50_000]));
  await engine.compact(id);
  engine.configure(id, { budgetTokens: 1500 });
  await engine.compact(id);
  expect(texts()[2]!.length).toBeLessThan(300);
  expect(wholeLength(texts()[2]!)).toBe(50_008);
  append(...parallel('b', [200]));
  await engine.compact(id);
  expect(texts()[2]).toBe('[output masked: 50008 characters]');
});

test('a result whose images are too many keeps its text, and says that they are gone', async () => {
  const { engine, id, append, texts } = rig();
  const block = { kind: 'tool-result', callId: 'c', text: 'Nine pages.', images: 9 } as const;
  append(user('go'), toolCall('c'), { role: 'tool', blocks: [block] });
  await engine.window(id);
  expect(texts()[2]).toBe('Nine pages.\n[… 0 characters and 9 images were cut here to fit the context …]\n');
});

test('a huge result that arrives during a compaction is cut before the window is handed out', async () => {
  const { engine, id, append, holdSummary, pass } = rig();
  append(...turns(9));
  const finish = holdSummary();
  const request = engine.window(id);
  await pass(1);
  append(...parallel('late', [50_000]));
  finish();
  expect((await request).tokens).toBeLessThanOrEqual(6000);
});

describe.each(REMOVING)('%s', (strategy) => {
  test.each([
    ['call', [user('go'), toolCall('c', { content: 'x'.repeat(20_000) }), toolResult('c', 'Written.')]],
    ['reply', [...turns(1, 50), user('more'), reply('x'.repeat(20_000)), user('go')]],
    ['first message', [user('x'.repeat(20_000)), reply('Read.'), user('go')]],
  ])('is not stuck with a huge %s', async (_, messages) => {
    const { engine, id, append, texts } = rig({ strategy });
    append(...messages);
    expect((await engine.window(id)).tokens).toBeLessThanOrEqual(6000);
    expect(texts()).toContain('go');
  });

  test('is not filled up by a system message at every turn', async () => {
    const { engine, id, append, texts, pass } = rig({ strategy });
    append(system('the prompt'));
    for (let n = 0; n < 40; n++) {
      append(...turns(1, 200), system(`status ${n}`.padEnd(400, '.')));
      await pass(61);
      expect((await engine.window(id)).tokens).toBeLessThan(8000);
      expect([texts()[0], texts().at(-1)]).toEqual(['the prompt', expect.stringContaining(`status ${n}.`)]);
    }
  });
});

test('a view of the tree fits a room that is smaller than its unmergeable lines', async () => {
  const { engine, id, append, texts } = rig({ strategy: 'tree', budgetTokens: 1500 });
  append(...turns(7, 400), reply('y'.repeat(400)), user('go'));
  expect((await engine.window(id)).compaction).toMatchObject({ outcome: 'committed', overTarget: null });
  expect(texts()[0]!.match(/^\d+\+\d+/gm)).toEqual(['0+8', '8+4', '12+2', '14+1']);
});

test('early tool output gives way to the summary, and the task stays', async () => {
  const { engine, id, append, texts, summarize } = rig({ toolSchemaTokens: 2500 });
  append(user('the task'), ...parallel('early', [1000, 1000]), ...turns(6));
  expect((await engine.window(id)).compaction?.overTarget).toBeNull();
  expect(texts().slice(0, 2)).toEqual(['the task', 'the summary']);
  expect(summarize.mock.lastCall![0].budgetTokens).toBe(1500);
});

test('with the target out of reach, the window stays under the trigger and the summary is not starved', async () => {
  const { engine, id, append, summarize } = rig({ toolSchemaTokens: 5900 });
  summarize.mockImplementation(async ({ budgetTokens }) => 's'.repeat(budgetTokens));
  append(...turns(6), user('go'), ...parallel('c', [5000]));
  expect((await engine.window(id)).tokens).toBeLessThan(7000);
  expect(summarize.mock.lastCall![0].budgetTokens).toBeGreaterThan(500);
});
