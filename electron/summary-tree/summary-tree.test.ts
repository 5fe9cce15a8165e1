import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { nameOf, PENDING_MARK, treeSettingsSchema, VIEW_NAMES } from '../../shared/model/tree';
import { sized } from '../testing/sizes';
import { momentAfterAppend, renderAt, summarizerInput } from './history';
import { REFUSED_STUB, SummaryRefused } from './node-summarizer';
import { nodePrompt, offlineSummarizer } from './summarizers';
import { PlainTree } from './testing/plain-tree';
import { flush, memoryTree, names, said } from './testing/trees';
import { dueOf } from './view';
import { zoom } from './zoom';

const LONG = 'é'.repeat(300);

test('the worked example', async () => {
  const batches = {
    9: ['0+4 4+2 6+2 8+1', '0+2 (8), 2+2 (6), 4+2 (4), 0+4 (3), 6+2 (2)'],
    14: ['0+8 8+4 12+1 13+1', '8+2 (5), 4+4 (3.5), 10+2 (3), 0+8 (1.75), 8+4 (1.5)'],
    19: ['0+8 8+8 16+2 18+1', '12+2 (6), 14+2 (4), 12+4 (2), 16+2 (2), 8+8 (1)'],
    24: ['0+16 16+4 20+2 22+1 23+1', '18+2 (5), 20+2 (3), 16+4 (2.5), 0+16 (1.125)'],
  };
  const { tree } = memoryTree({ measure: 'lines', chatHigh: 8, chatLow: 4 });
  let view = '';
  for (let count = 1; count <= 24; count++) {
    const merged = tree.append(said('hi')).chat?.merged ?? [];
    view = batches[count]?.[0] ?? `${view} ${count - 1}+1`.trim();
    expect(names(tree.views.chat.lines)).toBe(view);
    expect(merged.map((node) => `${nameOf(node)} (${dueOf(node, count)})`).join(', ')).toBe(
      batches[count]?.[1] ?? '',
    );
    expect(tree.views.chat.open).toBe(count === 24);
    await tree.build();
  }
  expect(tree.nodeCount).toBe(2 * 24 - 2);
});

test("a pair's last message counts as its own", () => {
  expect(dueOf({ level: 1, index: 4 }, 10)).toBeGreaterThan(dueOf({ level: 3, index: 0 }, 10));
});

test('sizes are bytes, a pending leaf shows only the mark, and line breaks become spaces', async () => {
  const { tree, store } = memoryTree();
  tree.append(said('a\r\nb\rc\nd'));
  tree.append(said(LONG));
  expect(tree.views.chat.render()).toBe(`<chat>\n0+1|${PENDING_MARK}\n1+1|${PENDING_MARK}\n</chat>`);
  expect(tree.views.chat.size).toBe(58);
  await tree.build();
  expect(tree.views.chat.render()).toMatch(/^<chat>\n0\+1\|user: a b c d\n1\+1\|summary 1\+1 x+\n<\/chat>$/);
  expect(zoom(store, 1, 1)).toBe(`user: ${LONG}`);
  expect(zoom(store, 0, 2)).toBe(tree.views.chat.render().slice(7, -8));
  expect(() => zoom(store, 1, 2)).toThrow('power of two');
  expect(() => zoom(store, 0, 4)).toThrow('holds 2 messages');
});

test('a view rendered within a budget leaves the stored one alone', async () => {
  const { tree } = memoryTree();
  for (let id = 0; id < 40; id++) tree.append(said(LONG));
  await tree.build();
  const before = tree.views.chat.render();
  expect(Buffer.byteLength(tree.renderWithin(3000))).toBeGreaterThan(2500);
  expect(Buffer.byteLength(tree.renderWithin(3000))).toBeLessThanOrEqual(3000);
  expect(tree.views.chat.render()).toBe(before);
});

describe('a summarizer that misbehaves', () => {
  async function leafFrom(summarizer, options = {}) {
    const { tree, store } = memoryTree({}, { summarizer, ...options });
    tree.append(said(LONG));
    await tree.build();
    return store.node({ level: 0, index: 0 })!;
  }

  test('is sent an oversized reply back five times at most, and the shortest is kept', async () => {
    const sizes = [900, 520, 700, 800, 750, 10];
    const prompts: string[] = [];
    const leaf = await leafFrom(async (request) => {
      prompts.push(nodePrompt(request).at(-1)!.text);
      return 'y'.repeat(sizes[request.oversized.length]!);
    });
    expect(leaf.text).toHaveLength(520);
    expect(prompts).toHaveLength(5);
    expect(prompts[1]).toContain('900 bytes');
  });

  test('leaves a marked stub if it refuses, or only repeats the message', async () => {
    const stub = { origin: 'refused', text: REFUSED_STUB };
    expect(await leafFrom(() => Promise.reject(new SummaryRefused()))).toMatchObject(stub);
    expect(await leafFrom(async ({ source }) => source)).toMatchObject(stub);
  });

  test('is tried again with back-off, as far as the caller allows', async () => {
    const waits: number[] = [];
    const after = (ms, run) => {
      waits.push(ms);
      setImmediate(run);
      return () => {};
    };
    const flaky = async () => (waits.length < 3 ? Promise.reject(new Error('down')) : 'up');
    expect((await leafFrom(flaky, { clock: { now: () => 0, after } })).text).toBe('up');
    expect(waits).toEqual([1000, 2000, 4000]);
    await expect(leafFrom(() => Promise.reject(new Error('down')), { maxFailures: 1 })).rejects.toThrow(
      'down',
    );
  });
});

test("the offline summarizer fits, and keeps the user's words longest", async () => {
  const { tree, store } = memoryTree({}, { summarizer: offlineSummarizer });
  for (let id = 0; id < 64; id++)
    tree.append(id === 37 ? said('Use port 8080.') : said('語'.repeat(900), 'echo'));
  await tree.build();
  const root = store.node({ level: 6, index: 0 })!;
  expect(root.text).toContain('user: Use port 8080.');
  expect(root.text).not.toContain('\ufffd');
  expect(Buffer.byteLength(root.text)).toBeLessThanOrEqual(512);
});

test('settings that cannot work are named', () => {
  expect(() => treeSettingsSchema.parse({ chatLow: 200_000 })).toThrow('above its high mark');
  expect(() => treeSettingsSchema.parse({ concurrency: -1 })).toThrow('whole number from 1');
});

const action = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      text: fc.string({ unit: fc.constantFrom('a', 'é', '\r\n', '\n', '😀'), maxLength: 45, size: 'max' }),
    }),
  },
  { weight: 7, arbitrary: fc.record({ answer: fc.nat(), bytes: fc.integer({ min: 1, max: 64 }) }) },
  { weight: 1, arbitrary: fc.constant({ restart: true }) },
);
const smallSettings = fc.record({
  nodeBytes: fc.constant(64),
  concurrency: fc.integer({ min: 1, max: 8 }),
  measure: fc.constantFrom('text' as const, 'rendered' as const),
  chatHigh: fc.integer({ min: 300, max: 900 }),
  chatLow: fc.integer({ min: 0, max: 300 }),
  compactionHigh: fc.integer({ min: 150, max: 600 }),
  compactionLow: fc.integer({ min: 0, max: 150 }),
});

test('with answers in any order and restarts anywhere, it does what the plain version does', async () => {
  const agrees = async (settings, actions) => {
    const calls = new Map<string, { request; resolve }>();
    const summarizer = (request) =>
      new Promise<string>((resolve) =>
        calls.set(`${request.node.level},${request.node.index}`, { request, resolve }),
      );
    let { tree, store, open } = memoryTree(settings, { summarizer });
    const plain = new PlainTree(settings);
    const asked = new Map<string, { source: string; context: string }>();
    const past: string[] = [];
    for (const step of actions) {
      if ('text' in step) {
        tree.append(said(step.text));
        plain.append(`user: ${step.text}`);
        past.push(tree.views.chat.render());
      } else if ('restart' in step) {
        tree.close();
        calls.clear();
        asked.clear();
        tree = open();
      } else if (calls.size > 0) {
        const [key, { request, resolve }] = [...calls][step.answer % calls.size]!;
        expect({ source: request.source, context: request.context() }).toEqual(asked.get(key));
        calls.delete(key);
        plain.texts.set(key, 's'.repeat(step.bytes));
        resolve('s'.repeat(step.bytes));
        await flush();
        expect(summarizerInput(store, request.node)).toMatchObject(asked.get(key)!);
        asked.delete(key);
      }
      tree.startBuilds();
      while (asked.size < settings.concurrency) {
        const node = plain.ready().find((line) => !asked.has(`${line}`));
        if (!node) break;
        if (Buffer.byteLength(plain.source(node)) <= 64) plain.texts.set(`${node}`, plain.source(node));
        else asked.set(`${node}`, { source: plain.source(node), context: plain.context(node) });
      }
      expect([...calls.keys()]).toEqual([...asked.keys()]);
      expect(tree.nodeCount).toBe(plain.texts.size);
      for (const name of VIEW_NAMES) {
        const [fast, slow] = [tree.views[name], plain.views[name]];
        expect([fast.render(), fast.size, fast.open]).toEqual([
          plain.render(slow.lines),
          plain.size(slow.lines),
          slow.open,
        ]);
      }
    }
    expect(past.map((_, id) => renderAt(store, 'chat', momentAfterAppend(store, id)))).toEqual(past);
  };
  await fc.assert(
    fc.asyncProperty(smallSettings, fc.array(action, { minLength: 100, maxLength: 250 }), agrees),
    {
      seed: 3,
      numRuns: sized(12, 200),
    },
  );
});
