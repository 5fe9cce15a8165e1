import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { compareHeadline, compareOptionsSchema, compareReportSchema } from '../../../shared/model/compare';
import { extractiveSummarizer } from '../../engine/summarizers/extractive';
import { builtFile } from '../../host/testing/built';
import { createSandbox } from '../../host/testing/sandbox';
import type { SessionReader } from '../../store/session-reader';
import { hasSamples, importSample, importText, samplePath, tempFile } from '../../testing/stores';
import { comparePolicies } from './compare';

const FILE = 'src/ledger.ts';

function exchange(id: string, name: string, input: object, output: string) {
  const call = { id, type: 'function', function: { name, arguments: JSON.stringify(input) } };
  return [
    { role: 'assistant', content: null, tool_calls: [call] },
    { role: 'tool', tool_call_id: id, content: output },
  ];
}

/** An early file is edited at the very end, after turns that fill a small window several times. */
function chat(lastOutput = 'nothing') {
  const filler = (n: number) => [
    { role: 'user', content: `Go on ${'again '.repeat(n % 3)}` },
    ...exchange(`f${n}`, 'wait', {}, 'lorem ipsum '.repeat(200)),
  ];
  const messages = [
    ...filler(100),
    ...filler(101),
    ...exchange('read', 'read', { path: FILE }, 'export const total = 1;'),
    ...Array.from({ length: 20 }, (_, n) => filler(n)).flat(),
    ...exchange('look', 'wait', {}, lastOutput),
    ...exchange('edit', 'edit', { path: FILE, new_string: 'FUTURE' }, 'ok'),
  ];
  return JSON.stringify({ messages });
}

function compare(reader: SessionReader, options: object, signal = new AbortController().signal) {
  return comparePolicies(reader, compareOptionsSchema.parse(options), { signal, report() {} });
}

test('a fact from before a cut is kept by a summary and by masking, and lost by truncation', async () => {
  const { reader } = await importText(chat());
  const { policies, neededFacts, calls } = await compare(reader, {
    budgets: [5000],
    policies: ['summary', 'mask', 'truncate'],
  });
  expect([neededFacts, calls]).toEqual([1, 25]);
  expect(policies.map(({ name, neededFactsKept }) => `${name} ${neededFactsKept}`)).toEqual([
    'recorded 1',
    'summary 1',
    'mask 1',
    'truncate 0',
  ]);
  const [recorded, ...simulated] = policies;
  expect(recorded).toMatchObject({ provenance: 'estimated', compactions: 0, cachedShare: null });
  expect(policies[3].lostFacts).toMatchObject([{ text: FILE, sourceStep: 6, step: 70 }]);
  for (const policy of simulated) {
    expect(policy.compactions).toBeGreaterThan(1);
    expect(policy.peakTokens).toBeLessThan(4000);
    expect(policy.inputTokens).toBe(policy.curve.reduce((sum, tokens) => sum + tokens));
  }
});

test('a fact that only the recorded agent found again does not count as kept', async () => {
  const { reader } = await importText(chat(`found ${FILE}`));
  const { policies } = await compare(reader, { budgets: [5000], policies: ['truncate'] });
  expect(policies[1].facts).toEqual({ kept: 0, lost: 1, unknown: 0 });
});

test('the summarizer is never shown a later message', async () => {
  const summarize = vi.spyOn(extractiveSummarizer, 'summarize');
  onTestFinished(() => summarize.mockRestore());
  await compare((await importText(chat())).reader, { budgets: [5000], policies: ['summary'] });
  expect(summarize).toHaveBeenCalled();
  expect(JSON.stringify(summarize.mock.calls)).not.toContain('FUTURE');
});

test('under a budget that is never reached, a policy is the log itself and each call reuses the last', async () => {
  const { policies } = await compare((await importText(chat())).reader, {
    budgets: [200_000],
    policies: ['summary'],
  });
  const [recorded, { curve, cachedShare, inputTokens, ...summary }] = policies;
  expect(curve).toEqual(recorded.curve);
  expect(summary).toMatchObject({ budget: 200_000, compactions: 0, neededFactsKept: null });
  expect(cachedShare).toBeCloseTo(1 - curve.at(-1)! / inputTokens!);
});

test('by default the budget is one at which the policies differ, and the best within it is marked', async () => {
  const comparison = await compare((await importText(chat())).reader, {});
  const simulated = comparison.policies.slice(1);
  expect(simulated.every(({ compactions }) => compactions > 0)).toBe(true);
  expect(new Set(simulated.map(({ neededFactsKept }) => neededFactsKept))).toEqual(new Set([0, 1]));
  const best = comparison.policies.filter((row) => row.best);
  expect(best).toMatchObject([{ neededFactsKept: 1, callsOverBudget: 0 }]);
  expect(compareHeadline(comparison)).toContain(
    `keep 1 of 1 needed fact within the budget, and ${best[0].name} does so`,
  );
});

test('a policy that is stuck is asked ever more seldom, and is never best', async () => {
  const turn = (n: number) => [
    { role: 'user', content: `Now src/f${n % 7}.ts` },
    ...exchange(`c${n}`, 'read', { path: `src/f${n % 7}.ts` }, 'lorem ipsum '.repeat(20)),
  ];
  const { reader } = await importText(JSON.stringify(Array.from({ length: 300 }, (_, n) => turn(n)).flat()));
  const { policies } = await compare(reader, { budgets: [3000], policies: ['mask', 'truncate'] });
  const [, mask, truncate] = policies;
  expect(mask.callsOverBudget).toBeGreaterThan(100);
  expect(mask.compactions).toBeLessThan(40);
  expect([mask.neededFactsKept, mask.best, truncate.best]).toEqual([1, false, true]);
});

test('a cancelled comparison stops', async () => {
  const { reader } = await importText(chat());
  await expect(compare(reader, {}, AbortSignal.abort())).rejects.toThrow();
});

describe('the command', () => {
  function memscope(...args: string[]) {
    const sandbox = createSandbox();
    onTestFinished(sandbox.remove);
    const run = spawnSync(process.execPath, [builtFile('memscope.js'), 'compare', ...args], {
      env: sandbox.env,
      encoding: 'utf8',
    });
    expect([existsSync(sandbox.store), readdirSync(sandbox.env.TMPDIR)]).toEqual([false, []]);
    return run;
  }

  test('lists each policy at each budget, and says that it is simulated', () => {
    const log = tempFile(chat(), 'chat.json');
    const report = JSON.parse(memscope(log, '--budget', '5,000', '--budget', '9000', '--json').stdout);
    expect(compareReportSchema.parse(report)).toEqual(report);
    const { policies } = report;
    expect(policies).toHaveLength(11);
    expect(Object.keys(policies[1])).toEqual(
      expect.arrayContaining([
        'name',
        'peakTokens',
        'compactions',
        'inputTokens',
        'cachedShare',
        'neededFactsKept',
      ]),
    );
    expect(memscope(log, '--policy', 'mask', '--budget', '200000').stdout).toMatch(
      /Simulated: .*\n.*Try a smaller budget/,
    );
  });

  test.each([
    ['--budget', '0', 'A budget must be'],
    ['--policy', 'nope', 'A policy must be one of'],
  ])('refuses %s %s', (flag, value, reason) => {
    expect(memscope('log.jsonl', flag, value)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(reason),
    });
  });

  test.skipIf(!hasSamples)("gives a real log's own totals, and no share for an encrypted summary", () => {
    const [recorded] = JSON.parse(
      memscope(samplePath('codex/compact.jsonl'), '--policy', 'mask', '--json').stdout,
    ).policies;
    expect(recorded).toMatchObject({
      peakTokens: 203_786,
      inputTokens: 36_287_900,
      compactions: 1,
      neededFactsKept: null,
    });
  });
});

test.skipIf(!hasSamples)('a log that starts mid-conversation starts at its recorded size', async () => {
  const { reader } = await importSample('claude-code/micro-compact.jsonl');
  const { policies, unloggedHistoryTokens } = await compare(reader, {
    budgets: [200_000],
    policies: ['summary'],
  });
  expect(unloggedHistoryTokens).toBeGreaterThan(100_000);
  expect(policies[1].curve[0] / policies[0].curve[0]).toBeCloseTo(1, 2);
  expect(Math.min(...policies[1].curve)).toBeLessThan(unloggedHistoryTokens / 2);
});
