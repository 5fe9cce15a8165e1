import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { carriedTokens } from '../../../shared/model/insight-words';
import { insightsSchema } from '../../../shared/model/insights';
import { PRICES_VERSION } from '../../analysis/insights/method';
import { listedLimit } from '../../analysis/insights/prices';
import { breakdownOf } from '../../analysis/insights/report';
import { stepCost } from '../../analysis/insights/step-cost';
import { importPaths } from '../../importers/import-paths';
import { FIXTURES } from '../../importers/testing/conformance';
import { writeFixture } from '../../importers/testing/fixture';
import { deleteSession, listSessions } from '../../store/sessions';
import { claude, codex, pi } from '../../testing/made-up-logs';
import { sized } from '../../testing/sizes';
import {
  hasSamples,
  importPath,
  importRecords,
  importSample,
  samplePath,
  tempStore,
} from '../../testing/stores';
import { createLocalContext } from '../local-context';
import { scopeOf, wholeInsights } from './insights-report';

/** For a million tokens: $5 fresh, $0.50 read, $6.25 written, $10 written for an hour, $25 output. */
const OPUS = 'claude-opus-4-8';
const NOON = new Date(2026, 5, 1, 12).getTime();

const usage = (input: number, read = 0, written = 0, more = {}) => ({
  input_tokens: input,
  cache_read_input_tokens: read,
  cache_creation_input_tokens: written,
  output_tokens: 0,
  ...more,
});
const answer = (used: object, message = {}, more = {}) => ({
  type: 'assistant',
  message: {
    role: 'assistant',
    model: OPUS,
    content: [{ type: 'text', text: 'ok' }],
    usage: used,
    ...message,
  },
  ...more,
});
const calling = (id: string, name: string, input: object, used = usage(50_000)) =>
  answer(used, { content: [{ type: 'tool_use', id, name, input }] });
const at = (minutes: number) => ({ timestamp: new Date(NOON + minutes * 60_000).toISOString() });

/** Each response gets an id of its session's own, unless it has one. */
function session(name: string, ...records: any[]) {
  return claude.log(
    ...records.map((record, index) => ({
      sessionId: name,
      cwd: '/work/shop',
      ...at(index),
      ...record,
      message: record.type === 'assistant' ? { id: `${name}-${index}`, ...record.message } : record.message,
    })),
  );
}

async function library(...logs: object[][]) {
  const store = tempStore();
  const context = createLocalContext(store);
  onTestFinished(() => context.close());
  const add = (log: object[]) => importRecords(log, store);
  for (const log of logs) await add(log);
  const report = async (filters = {}) => insightsSchema.parse(await wholeInsights(context, filters));
  return { store, add, report };
}

const reportOf = async (...logs: object[][]) => (await library(...logs)).report();
const inThree = (records: (index: number) => object[]) =>
  [0, 1, 2].map((index) => session(`s${index}`, ...records(index)));

describe('prices', () => {
  test('the stored figures name the installed version of the price list', () => {
    const entry = createRequire(import.meta.url).resolve('@pydantic/genai-prices');
    expect(JSON.parse(readFileSync(join(dirname(entry), '../package.json'), 'utf8')).version).toBe(
      PRICES_VERSION,
    );
  });

  const hour = { cache_creation: { ephemeral_1h_input_tokens: 40_000 } };
  const advised = {
    iterations: [
      { type: 'message', input_tokens: 40_000 },
      { type: 'advisor_message', model: 'claude-haiku-4-5', input_tokens: 100_000, output_tokens: 2000 },
      { type: 'message', input_tokens: 60_000 },
    ],
  };
  test.each([
    ['reads, writes and output', usage(10_000, 100_000, 20_000, { output_tokens: 1000 }), OPUS, 0.25],
    ['one-hour writes', usage(0, 0, 100_000, hour), OPUS, 0.775],
    ['fast mode', usage(100_000, 0, 0, { speed: 'fast' }), OPUS, 1],
    ['the first fast mode', usage(100_000, 0, 0, { speed: 'fast' }), 'claude-opus-4-6', 3],
    ['a long context', usage(300_000), 'claude-sonnet-4-5', 1.8],
    ['a name from a gateway', usage(100_000), 'anthropic/claude-sonnet-4.5', 0.3],
    ['every pass of a response', usage(100_000, 0, 0, advised), OPUS, 0.61],
  ])('%s', async (_, used, model, costUsd) => {
    const { totals } = await reportOf(session('a', claude.user('Go.'), answer(used, { model })));
    expect(totals.costUsd).toBeCloseTo(costUsd, 6);
  });

  test('an unknown model costs an unknown amount, and the total says what it leaves out', async () => {
    const { report } = await library(
      session('a', claude.user('Go.'), answer(usage(100_000)), answer(usage(7), { model: 'home-made' })),
    );
    expect((await report()).totals).toMatchObject({ calls: 2, unpricedCalls: 1, costUsd: 0.5 });
    const { totals, carrying } = await report({ model: 'home-made' });
    expect([totals.costUsd, carrying.content[0].costUsd]).toEqual([null, null]);
    expect([listedLimit('claude-opus-4-5-20251101'), listedLimit('home-made')]).toEqual([200_000, null]);
  });
});

describe('a call counts once', () => {
  const first = [claude.user('Go.'), answer(usage(1000), { id: 'shared' })];
  const parent = session('z-parent', ...first);
  const fork = session(
    'a-fork',
    ...first.map((record) => ({ ...record, forkedFrom: { sessionId: 'z-parent' } })),
    claude.user('Again.'),
    answer(usage(2000)),
  );

  test.each([
    ['the parent', [parent, fork]],
    ['the fork', [fork, parent]],
  ])(
    'and for the parent, when %s is measured first; the fork has it once the parent is gone',
    async (_, logs) => {
      const { store, add, report } = await library(logs[0]);
      await report();
      await add(logs[1]);
      expect((await report()).totals).toMatchObject({ sessions: 2, calls: 2, inputTokens: 3000 });
      expect((await report({ session: 'a-fork' })).totals.inputTokens).toBe(2000);
      deleteSession(store, 'z-parent');
      expect((await report()).totals).toMatchObject({ sessions: 1, calls: 2, inputTokens: 3000 });
    },
  );

  test('in a copy without ids, by its time', async () => {
    const log = pi.log(pi.user('Go.'), pi.reply('One.'), pi.reply('Two.'));
    const copy = [{ ...log[0], id: 'copy' }, ...log.slice(1)];
    expect((await reportOf(log, copy)).totals).toMatchObject({ sessions: 2, calls: 2 });
  });

  test('in progress records, until the subagent’s own log has it', async () => {
    const response = (output_tokens: number) => answer(usage(500, 0, 0, { output_tokens }), { id: 'sub' });
    const progress = (output: number) => ({ type: 'progress', data: { message: response(output) } });
    const { add, report } = await library(session('main', ...first, progress(1), progress(5)));
    expect((await report()).totals).toMatchObject({ calls: 2, inputTokens: 1500, outputTokens: 5 });
    const own = { isSidechain: true, agentId: 'a1' };
    await add(session('main', claude.user('Look.', own), { ...response(90), ...own }));
    for (const filters of [{}, { session: 'main' }])
      expect((await report(filters)).totals).toMatchObject({ sessions: 2, calls: 2, outputTokens: 90 });
  });
});

test('pi’s summaries, Codex’s fast tier, opencode’s reasoning and Hermes’s running totals count', async () => {
  const event = (payload: object) => ({ type: 'event_msg', payload });
  const tokens = { input_tokens: 100_000 };
  const opencodeTokens = { input: 100, output: 10, reasoning: 30, total: 140 };
  const { report } = await library(
    pi.log(pi.user('Go.'), pi.reply('One.'), { ...pi.compaction('So far.', 'e1'), usage: { input: 100 } }),
    codex.log(
      { type: 'turn_context', payload: { model: 'gpt-5.4' } },
      event({ type: 'thread_settings_applied', thread_settings: { service_tier: 'priority' } }),
      codex.reply('One.'),
      event({ type: 'token_count', info: { total_token_usage: tokens, last_token_usage: tokens } }),
    ),
    [
      {
        info: { id: 'o' },
        messages: [{ info: { id: 'm', role: 'assistant', tokens: opencodeTokens }, parts: [] }],
      },
    ],
    [
      {
        ...{ id: 'h', source: 'cli', started_at: 1_780_000_000, model: OPUS },
        ...{ api_call_count: 4, input_tokens: 200_000, cache_read_tokens: 1_000_000 },
        messages: [{ role: 'assistant', content: 'Done.', timestamp: 1_780_000_001 }],
      },
    ],
  );
  const totalsOf = async (agent: string) => (await report({ agent })).totals;
  expect(await totalsOf('pi')).toMatchObject({ calls: 2, inputTokens: 1000 });
  expect((await totalsOf('codex')).costUsd).toBeCloseTo(0.5);
  expect((await totalsOf('opencode')).outputTokens).toBe(40);
  expect(await totalsOf('hermes')).toMatchObject({
    calls: 4,
    unloggedCalls: 0,
    costUsd: expect.closeTo(1.5),
  });
});

test('the fixtures of every format add up, and what their calls carried is their input', async () => {
  const { store, report } = await library();
  for (const fixture of FIXTURES) await importPaths(store, [writeFixture(fixture)]);
  const { totals, carrying, pending } = await report();
  expect([totals.sessions, pending]).toEqual([listSessions(store).length, 0]);
  expect(carriedTokens(carrying) / totals.inputTokens).toBeCloseTo(1, 1);
});

test('a filter by day takes calls, not whole sessions', async () => {
  const { report } = await library(
    session('a', claude.user('Go.'), answer(usage(1000)), answer(usage(2000), {}, at(24 * 60))),
  );
  expect((await report()).days.map(({ name }) => name)).toEqual(['2026-06-01', '2026-06-02']);
  const { totals, carrying } = await report({ since: '2026-06-02', project: 'shop' });
  expect(totals.inputTokens).toBe(2000);
  expect(carrying.content.reduce((sum, { tokens }) => sum + tokens, 0)).toBeCloseTo(2000, -1);
  expect((await report({ until: '2026-05-31' })).totals.sessions).toBe(0);
});

test('a file is carried by each call from its reading to the compaction that drops it', async () => {
  const { store, add, report } = await library();
  const { reader } = await add(
    session(
      'a',
      claude.user('Go.'),
      calling('c', 'Read', { file_path: 'big.ts' }, usage(20_000)),
      claude.result('c', 'x'.repeat(40_000)),
      ...[0, 1, 2].map((more) => answer(usage(30_010 + more))),
      { type: 'system', subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: 'u5' },
      claude.user('The summary.', { isCompactSummary: true }),
      answer(usage(20_000)),
    ),
  );
  const [file] = (await report()).carrying.file;
  expect(file).toMatchObject({ name: '/work/shop/big.ts', count: 1, session: 'a', step: 2 });
  expect(file.tokens / 30_000).toBeCloseTo(1, 1);
  expect(file.costUsd).toBeCloseTo(0.15, 2);
  expect(stepCost(reader, 2).carried).toMatchObject({ calls: 3, costUsd: expect.closeTo(0.15, 2) });
  const { evidence } = breakdownOf(scopeOf(store, {}), { kind: 'file', name: file.name });
  expect(evidence).toMatchObject([{ session: 'a', step: 2, tokens: file.tokens }]);
});

test('a cache miss has a cause, and costs what it paid beyond a read', async () => {
  const [warm, cold] = [usage(0, 100_000), usage(0, 0, 100_000)];
  const forAnHour = usage(0, 0, 100_000, { cache_creation: { ephemeral_1h_input_tokens: 100_000 } });
  const { cacheMisses } = await reportOf(
    session(
      'a',
      claude.user('Go.'),
      answer(cold, {}, at(0)),
      answer(warm, {}, at(1)),
      answer(forAnHour, {}, at(10)),
      answer(cold, {}, at(30)),
      answer(cold, { model: 'claude-haiku-4-5' }, at(31)),
    ),
  );
  expect(cacheMisses.map(({ name, step, costUsd }) => [name, step, Number(costUsd!.toFixed(3))])).toEqual([
    ['idle', 3, 0.95],
    ['model', 5, 0.115],
    ['prefix', 4, 0.575],
  ]);
});

describe('suggestions', () => {
  const corrected = (text: string) => [
    claude.user('Add a page.'),
    answer(usage(1000)),
    claude.user(text),
    answer(usage(2000)),
  ];

  test('a correction in three sessions, however it is worded, and none in two or from copies', async () => {
    const wordings = [
      'No, use pnpm, not npm.',
      'Please always use pnpm instead of npm.',
      'I told you, use pnpm, not npm!',
    ];
    const logs = inThree((index) => corrected(wordings[index]));
    const copy = logs[0].map((record) => ({ ...record, sessionId: 'copy' }));
    const { add, report } = await library(
      logs[0],
      logs[1],
      copy,
      session('other', ...corrected('Use npm, not pnpm.')),
    );
    expect(await report()).toMatchObject({
      suggestions: [],
      recurring: [{ kind: 'correction', sessions: 2 }],
    });
    await add(logs[2]);
    const { suggestions } = await report();
    expect(suggestions).toMatchObject([
      { kind: 'recurring-correction', sessions: 3, line: 'Use pnpm, not npm.', savingTokens: 6000 },
    ]);
    expect(suggestions[0].text).toContain('CLAUDE.md in /work/shop');
  });

  test('a rule that a compaction lost, as one suggestion', async () => {
    const rule = 'Never edit the files in db/migrations.';
    const { suggestions, compactions, harms } = await reportOf(
      ...inThree(() => [
        ...corrected(rule),
        { type: 'system', subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: 'u3' },
        claude.user('The user asked for a page, and the work on it goes on.', { isCompactSummary: true }),
        answer(usage(500)),
        claude.user(`I told you already. ${rule}`),
        answer(usage(600)),
      ]),
    );
    expect(suggestions).toMatchObject([{ kind: 'lost-rule', sessions: 3, line: rule }]);
    expect(compactions.map(({ verdict }) => verdict)).toEqual(['harmful', 'harmful', 'harmful']);
    expect(harms).toMatchObject([{ name: 'user-repeated', sessions: 3 }]);
  });

  test('a line to paste holds no secret', async () => {
    const secret = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
    const { suggestions } = await reportOf(
      ...inThree(() => corrected(`Always push with the deploy token ${secret} to the staging remote.`)),
    );
    expect(suggestions).toHaveLength(1);
    expect(JSON.stringify(suggestions[0].line + suggestions[0].text)).not.toContain(secret);
  });

  const failing = (failed: string, error: string, worked: string) => [
    claude.user('Go.'),
    calling('a', 'Bash', { command: failed }),
    claude.result('a', error),
    calling('b', 'Bash', { command: worked }),
    claude.result('b'),
    answer(usage(50_000)),
  ];
  test.each([
    ['python N.py', 'zsh:1: command not found: python', 'python3 N.py', 'Use `python3`, not `python`.'],
    ['pytest N', 'bash: pytest: command not found', 'uv run pytest N', 'Use `uv run pytest`, not `pytest`.'],
    ['go test ./N', 'no tests to run', 'go test -tags e2e ./N', 'Use `go test -tags e2e`, not `go test`.'],
    ['gh api a/N', 'unknown field', 'gh api b/N', undefined],
  ])(
    'a failure of `%s` that the same change mends in other sessions',
    async (failed, error, worked, line) => {
      const logs = inThree((index) =>
        failing(failed.replace('N', `n${index}`), error, worked.replace('N', `n${index}`)),
      );
      const { suggestions, recurring } = await reportOf(...logs);
      expect(recurring).toMatchObject([{ kind: 'failure', sessions: 3 }]);
      expect(suggestions[0]?.line).toBe(line);
    },
  );

  test('a server whose tools are sent and never called', async () => {
    const names = ['Read', 'Write', 'mcp__maps__route', 'mcp__docs__find'];
    const tools = names.map((name) => ({ name, description: 'It does a thing. '.repeat(100) }));
    const { suggestions, unusedTools } = await reportOf(
      ...inThree((index) => [
        claude.user('Go.'),
        { type: 'api-request-shape', shapeHash: 'h', shape: { tools } },
        { ...calling('a', index === 0 ? 'mcp__docs__find' : 'Read', {}), parentUuid: 'u0' },
      ]),
    );
    expect(unusedTools?.map(({ name }) => name).sort()).toEqual(['Write', 'mcp__maps__route']);
    expect(suggestions).toMatchObject([
      { kind: 'unused-server', sessions: 3, text: expect.stringContaining('maps') },
    ]);
  });

  test('a long file, a noisy command and long pauses', async () => {
    const { suggestions } = await reportOf(
      ...inThree(() => [
        claude.user('Go.'),
        calling('a', 'Read', { file_path: '/work/shop/src/big.ts' }, usage(0, 0, 20_000)),
        claude.result('a', 'x'.repeat(40_000)),
        calling('b', 'Bash', { command: 'npm test' }, usage(0, 20_000, 10_000)),
        claude.result('b', 'y'.repeat(40_000)),
        answer(usage(0, 0, 40_000), {}, at(90)),
      ]),
    );
    expect(suggestions.map(({ kind, line }) => [kind, line?.split('`')[1]]).sort()).toEqual([
      ['idle-cache', undefined],
      ['large-file', 'src/big.ts'],
      ['noisy-command', 'npm test'],
    ]);
  });
});

describe.skipIf(!hasSamples)('on real logs, as ccusage 20.0.24 counts them', () => {
  test.each([
    ['pi/two-compactions.jsonl', 56_382_684, 42.5959],
    ['codex/fork.jsonl', 8_458_885, 5.2489],
    ['gemini-cli/short.json', 131_375, 0.0132],
  ])('%s', async (name, inputTokens, costUsd) => {
    const { store, report } = await library();
    await importSample(name, store);
    expect((await report()).totals).toMatchObject({ inputTokens, costUsd: expect.closeTo(costUsd, 3) });
  });

  const corpus = samplePath('../corpus/logs');
  test.runIf(sized(false, true) && existsSync(corpus))('the corpus', { timeout: 300_000 }, async () => {
    const { store, report } = await library();
    await importPaths(store, [corpus]);
    expect((await report({ agent: 'claude-code' })).totals).toMatchObject({
      sessions: 31,
      inputTokens: 634_319_707,
      cachedTokens: 611_440_886,
      costUsd: expect.closeTo(496.78),
    });
    expect((await report({ agent: 'codex' })).totals).toMatchObject({
      inputTokens: 249_770_445,
      costUsd: expect.closeTo(149.62),
    });
  });
});

test('a running total counts once across copies, in whole tokens, and a free model costs nothing', async () => {
  const copy = (content: string, calls: number, tokens: number) => [
    {
      ...{ id: 'h', source: 'cli', started_at: 1_780_000_000, model: 'deepseek/deepseek-r1:free' },
      ...{ api_call_count: calls, input_tokens: tokens },
      messages: [{ role: 'assistant', content, timestamp: 1_780_000_001 }],
    },
  ];
  const { totals } = await reportOf(copy('Begun.', 2, 5000), copy('Done.', 7, 1_000_000));
  expect(totals).toMatchObject({ sessions: 2, calls: 7, inputTokens: 1_000_000, costUsd: 0 });
});

test('a project or an agent that no session has is answered without measuring any', async () => {
  const { store } = await importPath(writeFixture(FIXTURES[0]!));
  const context = createLocalContext(store);
  for (const filters of [{ project: 'nope' }, { agent: 'nope' }])
    expect((await wholeInsights(context, filters)).totals.sessions).toBe(0);
  expect(context.jobs.list()).toEqual([]);
  expect((await wholeInsights(context, { agent: FIXTURES[0]!.format })).totals.sessions).toBeGreaterThan(0);
});
