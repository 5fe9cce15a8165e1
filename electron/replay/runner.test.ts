import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_MIX, invariantsOf, parseReplaySpec } from '../../shared/model/replay';
import { VIEW_NAMES } from '../../shared/model/tree';
import { readChecks } from './board';
import { commandFor } from './command-line';
import { syntheticLogFor } from './inputs';
import { runReplay } from './runner';
import { syntheticMessages } from './synthetic';
import { readRunTree } from './tree/run-tree';

const source = (messages: number) => ({ type: 'synthetic', messages });
const fullTree = (count: number) => 2 * count - count.toString(2).replaceAll('0', '').length;

async function replay(messages: number, given = {}, signal = new AbortController().signal) {
  const folder = mkdtempSync(join(tmpdir(), 'memscope-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const spec = parseReplaySpec({ source: source(messages), ...given });
  const log = syntheticLogFor(spec, { messages, mix: DEFAULT_MIX });
  return { folder, ...(await runReplay({ spec, log, folder, model: null, signal })) };
}

const anyBatchLeftOpen = (folder: string, count: number) =>
  readRunTree(folder, (tree) =>
    Array.from({ length: count }, (_, id) => tree.appendRecord(id)!).some((record) =>
      VIEW_NAMES.some((view) => record[view].open),
    ),
  );

test('the short run holds every invariant, has batches and never leaves one open', async () => {
  const run = await replay(5000);
  expect(run).toMatchObject({
    violations: [],
    steps: 5000,
    nodes: fullTree(5000),
    restartSteps: [2499, 4999],
  });
  expect(5000 / run.batches).toBeGreaterThan(150);
  expect(5000 / run.batches).toBeLessThan(260);
  expect(run.summarizerCalls / 5000).toBeCloseTo(1.3, 0.5);
  expect(anyBatchLeftOpen(run.folder, 5000)).toBe(false);
  expect(Math.min(...Object.values(run.checks))).toBeGreaterThan(0);
  expect(readChecks(run.folder, invariantsOf('tree'), 4999)).toEqual(run.checks);
  expect(readChecks(run.folder, invariantsOf('tree'), 9)['within-high']).toBe(20);
});

test.each([0, 1, 2, 3])('a log of %i messages replays', async (count) => {
  const run = await replay(count);
  expect(run).toMatchObject({ violations: [], nodes: fullTree(count) });
  expect(run.view.split('\n')).toHaveLength(count + 2);
});

test.each([false, true])('the same seed gives the same files, byte for byte (chaos: %s)', async (chaos) => {
  const files = async (seed) => {
    const { folder } = await replay(1200, { seed, chaos });
    return Buffer.concat(['tree.sqlite', 'checks.bin'].map((name) => readFileSync(join(folder, name))));
  };
  const first = await files(7);
  expect(first.equals(await files(7))).toBe(true);
  expect(first.equals(await files(8))).toBe(false);
});

test.each([
  [1, {}],
  [2, { measure: 'rendered', chatHigh: 9000, chatLow: 5000, compactionHigh: 4000, compactionLow: 1000 }],
  [3, { measure: 'lines', chatHigh: 20, chatLow: 12, compactionHigh: 8, compactionLow: 8, concurrency: 3 }],
])('chaos with seed %i strikes in every way, and the tree still completes', async (seed, tree) => {
  const run = await replay(2000, { seed, chaos: true, tree });
  expect(run).toMatchObject({ violations: [], nodes: fullTree(2000) });
  expect(run.restartSteps.length).toBeGreaterThan(2);
  const leaves = readRunTree(run.folder, (reader) =>
    Array.from({ length: 2000 }, (_, index) => ({
      ...reader.node({ level: 0, index })!,
      call: reader.callOf({ level: 0, index }),
    })),
  );
  expect(leaves.some((leaf) => leaf.origin === 'refused')).toBe(true);
  expect(leaves.some((leaf) => leaf.call?.oversized.length)).toBe(true);
  expect(leaves.some((leaf, id) => id > 0 && leaf.serial < leaves[id - 1]!.serial)).toBe(true);
  if (seed > 1) expect(anyBatchLeftOpen(run.folder, 2000)).toBe(true);
});

test.each(invariantsOf('tree').flatMap((name) => [[name, false] as const, [name, true] as const]))(
  'the defect planted for %s is caught by that check, where the run stops (chaos: %s)',
  async (defect, chaos) => {
    const run = await replay(1000, { defect, chaos });
    expect(run.violations[0]).toMatchObject({ invariant: defect, step: run.steps - 1 });
  },
);

test('a cancelled run ends at its next commit', async () => {
  const cancelled = AbortSignal.abort();
  await expect(replay(3000, {}, cancelled)).rejects.toMatchObject({ name: 'AbortError' });
});

test('synthetic texts start with their id, hold multi-byte characters and have their sizes', () => {
  const only = { user: 1, reply: 0, note: 0, work: 0, tool: 0, echo: 0, dump: 0 };
  const texts = [...syntheticMessages(3000, 5, only)].map((message) => message.text);
  const sizes = texts.map((text) => Buffer.byteLength(text));
  expect([Math.min(...sizes), Math.max(...sizes)]).toEqual([10, 210]);
  expect(
    texts.every((text, id) => text.startsWith(`${id} `) && text.isWellFormed() && sizes[id]! > text.length),
  ).toBe(true);
});

test('bad settings are explained', () => {
  expect(() => parseReplaySpec({ source: source(-1) })).toThrow(
    'number of messages must be a whole number from 0',
  );
  expect(() => parseReplaySpec({ source: source(1), tree: { chatLow: 9, chatHigh: 8 } })).toThrow(
    'low mark (9) is above',
  );
  expect(() => parseReplaySpec({ source: source(1), defect: 'x' })).toThrow('Choose from: within-high');
  expect(() => parseReplaySpec({ source: { ...source(1), mix: { video: 1 } } })).toThrow('The mix can name');
});

test('the command names all that differs from the defaults, safely quoted', () => {
  const spec = parseReplaySpec({
    source: { type: 'session', id: 'a' },
    chaos: true,
    defect: 'tiling',
    tree: { chatLow: 5 },
  });
  expect(commandFor(spec, { path: "it's $x.jsonl" })).toBe(
    "memscope replay 'it'\\''s $x.jsonl' --session a --seed 1 --chat-low 5 --chaos --break tiling",
  );
});
