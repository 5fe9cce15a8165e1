import { describe, expect, test } from 'vitest';
import { childSessions } from '../store/sessions';
import { hasSamples, importSample, windowLines } from '../testing/stores';
import { countsOf, stepsIn } from './testing/fixture';

describe.skipIf(!hasSamples)('real logs', () => {
  test.each([
    [
      'claude-code/auto-compact.jsonl',
      [2, 12, 10, 10, 1, 154_992],
      [[31, 155_250, 154_992, 49_761, 'readable']],
    ],
    [
      'claude-code/micro-compact.jsonl',
      [9, 49, 60, 60, 2, 154_764],
      [
        [33, 60_888, 153_093, 129_080, 'none'],
        [155, 155_068, 154_764, 33_441, 'readable'],
      ],
    ],
    ['claude-code/parent.jsonl', [1, 2, 1, 1, 0, 23_954], []],
    ['claude-code/parent/subagents/agent-a2271d1.jsonl', [1, 10, 24, 24, 0, 42_774], []],
    ['codex/compact.jsonl', [54, 273, 485, 485, 1, 203_786], [[2373, null, 203_786, 19_995, 'encrypted']]],
    ['codex/fork.jsonl', [15, 144, 217, 217, 1, 228_426], [[947, null, 228_426, 23_001, 'missing']]],
    [
      'pi/two-compactions.jsonl',
      [55, 484, 454, 448, 2, 184_915],
      [
        [360, 175_004, 174_738, 25_739, 'readable'],
        [629, 185_014, 184_915, 28_617, 'readable'],
      ],
    ],
    ['gemini-cli/short.json', [1, 11, 9, 9, 0, 14_200], []],
    ['openai-chat/ask-github.json', [1, 14, 58, 58, 0, 52_529], []],
    ['swe-agent/pydicom.traj', [1, 12, 12, 12, 0, null], []],
  ])('%s matches its ground truth', async (name, counts, compactions) => {
    const { reader, session, warnings } = await importSample(name);
    expect(session.format).toBe(name.split('/')[0]);
    expect(warnings).toEqual([]);
    expect(countsOf(reader)).toEqual(counts);
    const found = reader
      .compactions()
      .map((it) => [it.line, it.recordedTokensBefore, it.tokensBefore, it.tokensAfter, it.summaryState]);
    expect(found).toEqual(compactions);
  });

  test.each([
    ['codex/compact.jsonl', 36_287_900, { system: 2, prompt: 52, injected: 1, summary: 1 }],
    ['codex/fork.jsonl', 22_498_039, { system: 2, prompt: 15, injected: 1, reply: 12 }],
  ])(
    '%s: its calls add up to the running total, and its compaction keeps earlier steps',
    async (name, total, kept) => {
      const { reader } = await importSample(name);
      expect([...reader.stepInfos()].reduce((sum, { call }) => sum + (call?.contextTokens ?? 0), 0)).toBe(
        total,
      );
      const { step } = reader.compactions()[0]!;
      const kinds: Record<string, number> = {};
      for (const [kind] of windowLines(reader, step).map((line) => line.split(':')))
        kinds[kind!] = (kinds[kind!] ?? 0) + 1;
      expect(kinds).toEqual(kept);
      expect(
        reader.readStep(step).blocks.filter(({ kind }) => kind === 'prompt' || kind === 'reply'),
      ).toEqual([]);
    },
  );

  test("Claude Code's subagent is found beside its parent, and linked both ways", async () => {
    const { reader, store, sessionIds } = await importSample('claude-code/parent.jsonl');
    expect([...reader.stepInfos()].flatMap(({ childId }) => childId ?? [])).toEqual([sessionIds[1]]);
    expect(childSessions(store, sessionIds[0]!)).toMatchObject([{ id: sessionIds[1], relation: 'subagent' }]);
  });

  test("the Codex fork's own part", async () => {
    const { session } = await importSample('codex/fork.jsonl');
    expect(session.relation).toBe('subagent');
    expect(session.own).toMatchObject({
      firstLine: 684,
      userPrompts: 6,
      assistantResponses: 41,
      toolCalls: 57,
      toolResults: 57,
      peakContextTokens: 228_426,
    });
  });

  test("pi's compactions keep from the lines that they name", async () => {
    const { reader } = await importSample('pi/two-compactions.jsonl');
    const firstKept = reader
      .compactions()
      .map(({ step }) => reader.readStep(stepsIn(reader.window(step))[1]!).line);
    expect(firstKept).toEqual([294, 552]);
  });
});
