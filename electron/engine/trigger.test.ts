import { describe, expect, test } from 'vitest';
import { DEFAULT_COMPACTION_SETTINGS } from '../../shared/model/compaction-settings';
import { SessionReader } from '../store/session-reader';
import { type HelperModel, limitsOf } from './limits';
import { reply, rig, system, toolCall, toolResult, turns, user } from './testing/rig';

describe('size and trigger', () => {
  test('below the trigger, the threshold starts nothing', async () => {
    const { engine, id, append, summarize, events } = rig();
    append(...turns(7), user('x'.repeat(999)));
    expect(await engine.window(id)).toMatchObject({ tokens: 7999, compaction: null });
    expect(summarize).not.toHaveBeenCalled();
    expect(events()).toEqual([]);
    append(reply('x'));
    expect((await engine.window(id)).compaction?.outcome).toBe('committed');
  });

  test.each(['manual', 'idle', 'overflow'] as const)(
    'a %s request does not look at the trigger',
    async (trigger) => {
      const { engine, id, append } = rig();
      append(...turns(5));
      expect((await engine.compact(id, { trigger })).outcome).toBe('committed');
    },
  );

  test("after a commit, the session's size is the compacted size", async () => {
    const { engine, id, append, texts, pass } = rig();
    append(...turns(7), user('go'), { ...reply('ok'), usage: { contextTokens: 9002 } });
    expect(engine.peek(id).tokens).toBe(9004);
    const { tokensAfter } = await engine.compact(id);
    expect(tokensAfter).toBe(2000 + texts().join('').length);
    expect(engine.peek(id).tokens).toBe(tokensAfter);

    // A call that was under way during the commit reports the old window.
    append({ ...reply('late'), usage: { contextTokens: 9004 } });
    await pass(61);
    expect(await engine.window(id)).toMatchObject({ tokens: tokensAfter + 4, compaction: null });
    append({ ...reply('next'), usage: { contextTokens: 5000 } });
    expect(engine.peek(id).tokens).toBe(5004);
  });

  test('a window request first runs the threshold check, also between two calls of one turn, and waits for the compaction', async () => {
    const { engine, id, append, holdSummary, pass } = rig();
    append(user('one long turn'));
    for (let n = 0; n < 9; n++) append(toolCall(`c${n}`), toolResult(`c${n}`, 'x'.repeat(1000)));
    const finish = holdSummary();
    let answered = false;
    const request = engine.window(id).finally(() => {
      answered = true;
    });
    await pass(30);
    expect(answered).toBe(false);
    finish();
    const window = await request;
    expect(window.compaction?.outcome).toBe('committed');
    expect(window.messages.map(({ step }) => step.blocks[0]?.text)).toContain('the held summary');
  });

  test("a window request waits for another process's compaction", async () => {
    const { engine, spawn, id, append, holdSummary, pass, summarize } = rig();
    append(...turns(9));
    const finish = holdSummary();
    const running = spawn(2).compact(id);
    const request = engine.window(id);
    await pass(5);
    finish();
    await pass(1);
    expect((await request).tokens).toBe((await running).tokensAfter);
    expect(summarize).toHaveBeenCalledTimes(1);
  });

  test('after a commit the window fits the target', async () => {
    const { engine, id, append, summarize } = rig();
    summarize.mockImplementation(async ({ budgetTokens }) => 's'.repeat(budgetTokens));
    append(system('rules'), ...turns(10, 200), user('go'), {
      ...reply('ok'),
      usage: { contextTokens: 8400 },
    });
    const window = await engine.window(id);
    expect(window.overheadTokens).toBe(4393);
    expect(window.compaction).toMatchObject({ outcome: 'committed', overTarget: null });
    expect(window.tokens).toBeLessThanOrEqual(6000);
  });

  test('a result over the target says what could not be cut', async () => {
    const { engine, id, append, events } = rig();
    append(...turns(5), user('x'.repeat(6500)));
    const { compaction } = await engine.window(id);
    expect(compaction?.overTarget?.[0]).toEqual({ part: 'user-message', tokens: 6500 });
    expect(events('compaction-warning')).toMatchObject([
      { reason: 'over-target', message: expect.stringContaining('last user message (6,500)') },
    ]);
  });

  test('over the trigger with no usable range, a warning event says why', async () => {
    const { engine, id, append, texts, events, summarize, flush } = rig();
    append(...turns(1, 5000));
    const before = texts();
    expect((await engine.window(id)).compaction?.outcome).toBe('no-range');
    expect(events('compaction-warning')).toMatchObject([
      { reason: 'no-range', tokens: 10_000, message: expect.stringContaining('has 2 messages') },
    ]);
    expect(texts()).toEqual(before);
    expect(summarize).not.toHaveBeenCalled();
    expect(flush).not.toHaveBeenCalled();
  });

  test('a model can have its own budget', () => {
    const { engine, id, append } = rig({ modelBudgets: { small: 1000 } });
    append({ ...reply('hi'), usage: { contextTokens: 10, model: 'small' } });
    expect(engine.peek(id).limits).toMatchObject({ triggerTokens: 800, targetTokens: 600 });
  });
});

describe('feasibility', () => {
  const helper = (role: HelperModel['role'], tokens: number): HelperModel => ({
    role,
    contextTokens: () => tokens,
  });
  const limits = (budgetTokens: number, helpers: HelperModel[], toolSchemaTokens = 0) =>
    limitsOf({ ...DEFAULT_COMPACTION_SETTINGS, budgetTokens, toolSchemaTokens }, null, helpers);

  test('headroom is always taken off the helper context, even when it is larger than the trigger', () => {
    expect(limits(150_000, [helper('summary', 128_000)])).toMatchObject({
      triggerTokens: 116_000,
      targetTokens: 87_000,
      lowered: { fromTokens: 120_000 },
    });
    expect(limits(150_000, [helper('summary', 128_000)], 3000).triggerTokens).toBe(113_000);
    expect(limits(125_000, [helper('summary', 200_000), helper('flush', 80_000)]).triggerTokens).toBe(68_000);
    expect(limits(125_000, [helper('summary', 200_000)])).toMatchObject({
      triggerTokens: 100_000,
      lowered: null,
    });
  });

  test('if the flush model cannot be resolved, the check goes on with the summary model alone', () => {
    const broken: HelperModel = {
      role: 'flush',
      contextTokens: () => {
        throw new Error('no such model');
      },
    };
    expect(limits(150_000, [broken, helper('summary', 128_000)]).triggerTokens).toBe(116_000);
  });

  test('the user is told once that the trigger was lowered, and why', async () => {
    const flush = { contextTokens: () => 80_000, flush: async () => {} };
    const { engine, id, store, events } = rig({ budgetTokens: 125_000 }, { flush });
    await engine.window(id);
    expect(events()).toMatchObject([
      { reason: 'trigger-lowered', message: expect.stringContaining('flush model') },
    ]);
    expect(new SessionReader(store, id).session.triggerTokens).toBe(68_000);
  });
});

describe('the idle trigger', () => {
  async function afterGap(settings: { idleSeconds?: number }, gapSeconds: number, turnCount: number) {
    const { engine, id, append, pass } = rig(settings);
    append(...turns(turnCount, 100));
    await pass(gapSeconds);
    append(user('back again'));
    return { engine, id, compaction: (await engine.window(id)).compaction };
  }

  test('is off by default', async () => {
    expect((await afterGap({}, 86_400, 20)).compaction).toBeNull();
  });

  test('fires once, as a turn starts after a long enough gap', async () => {
    const { engine, id, compaction } = await afterGap({ idleSeconds: 600 }, 600, 20);
    expect(compaction?.outcome).toBe('committed');
    expect((await engine.window(id)).compaction).toBeNull();
  });

  test.each([
    ['a shorter gap', 599, 20],
    ['a window under a fifth of the trigger', 600, 7],
  ])('does not fire for %s', async (_, gap, count) => {
    expect((await afterGap({ idleSeconds: 600 }, gap, count)).compaction).toBeNull();
  });
});
