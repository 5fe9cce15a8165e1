import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { InputOf } from '../../shared/api/contract';
import { joinGroups, MAX_FIND_MATCHES, type SearchCursor, type SessionHits } from '../../shared/model/search';
import { findInSession } from '../analysis/search/find';
import { Query } from '../analysis/search/query';
import { searchSessions } from '../analysis/search/search';
import { Story } from '../analysis/testing/story';
import { candidateSteps, indexState } from '../store/search-index';
import { writeSession } from '../store/session-recorder';
import { createSession, deleteSession, findSession, type NewSession } from '../store/sessions';
import { sized } from '../testing/sizes';
import { hasSamples, importSample, tempStore } from '../testing/stores';
import { libraryOf } from './handlers/search';
import searchIndexJob from './jobs/search-index.job';
import { callLocal } from './local';
import { createLocalContext, resultOf } from './local-context';
import { indexSession } from './search-indexer';
import startSearchIndex from './services/search-index.service';

/** Fills a chunk by itself. */
const FILLER = 'lorem ipsum '.repeat(1500);

function setUp() {
  const store = tempStore();
  const context = createLocalContext(store);
  onTestFinished(() => context.close());
  const write = (id: string, tell: (story: Story) => unknown, details: Partial<NewSession> = {}) => {
    if (!findSession(store, id))
      createSession(store, { id, format: 'test', agent: 'Test', origin: 'live', ...details });
    writeSession(store, id, (writer) => tell(new Story(writer)));
  };
  const index = () =>
    resultOf(context, context.jobs.start(searchIndexJob, { share: 0.99 }, { label: 'Indexing' }));
  const search = async (text: string, more: Partial<InputOf<'search.all'>> = {}) => {
    const groups: SessionHits[] = [];
    let after: SearchCursor | null = null;
    do {
      const page = await callLocal(context, 'search.all', { text, ...more, after });
      groups.push(...page.groups);
      after = page.next;
    } while (after);
    return joinGroups(groups);
  };
  const places = async (...args: Parameters<typeof search>) =>
    (await search(...args)).flatMap(({ hits }) => hits.map(({ session, step }) => `${session}${step}`));
  const candidates = (text: string) =>
    Object.fromEntries(candidateSteps(store, new Query(text, true).grams()));
  const rows = (table: string) => store.statement<number>(`SELECT count(*) FROM ${table}`).pluck().get();
  return { store, context, write, index, search, places, candidates, rows };
}

describe('search', () => {
  it.each([
    ['src/billing/invoiceTotals.ts', ['billing/inv', 'VOICETOT', 'ls.ts', '.t']],
    ['请修复数据库连接。猫', ['猫', '连接', '数据库']],
    ['設定ファイルを読む 𠮷田', ['設定', 'を', 'ファイル', '𠮷']],
    ['데이터 연결', ['연결']],
    [
      'say "hi" AND NOT (x*) NEAR/2 col:^y -z',
      ['"hi"', '"', 'AND NOT', '(x*)', 'NEAR/2', 'col:^y', '-z', '*'],
    ],
    ["100%_'; DROP TABLE steps; --\\", ['%_', "'; DROP", '--\\']],
    ['İSTANBUL ΟΔΟΣ cafe\u0301', ['istanbul', 'οδοσ', 'café']],
    ['before\0after one\n\t  two', ['after', 'e\0a', 'one two']],
  ])('finds parts of %j, with and without the index', async (text, queries) => {
    const { write, index, places } = setUp();
    write('a', (story) => [story.user(FILLER), story.user(text)]);
    for (const query of queries) expect(await places(query), query).toEqual(['a1']);
    await index();
    for (const query of queries) expect(await places(query), query).toEqual(['a1']);
  });

  it('reads no operator', async () => {
    const { write, index, places } = setUp();
    write('a', (story) => [story.user('zebra'), story.user('giraffe')]);
    await index();
    for (const query of ['zebra OR giraffe', 'zeb*', '"zebra"', 'z.bra', 'ze%'])
      expect(await places(query), query).toEqual([]);
    await expect(places('  ')).rejects.toThrow('Give some text');
  });

  it('never loses to the index what reading would find', async () => {
    const { write, store, places } = setUp();
    const unit = fc.constantFrom(...'aAbİıΣς é日本の𠮷\n\t"\\*\0', '\u0301');
    let count = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.array(unit, { minLength: 1, maxLength: 30 }),
        fc.nat(),
        fc.nat(8),
        async (units, at, length) => {
          const part = units
            .slice(at % units.length)
            .slice(0, length + 1)
            .join('');
          fc.pre(part.trim() !== '');
          const id = `s${count++}-`;
          write(id, (story) => story.user(units.join('')));
          store.write(() => indexSession(store, id, Number.POSITIVE_INFINITY));
          expect(await places(part, { session: id })).toEqual([`${id}0`]);
        },
      ),
      { seed: 7, numRuns: sized(60, 600) },
    );
  });

  it('puts the phrase before its words, and the latest session first', async () => {
    const { write, index, search, places } = setUp();
    const at = (time: number, text: string) => (story: Story) => Object.assign(story, { time }).user(text);
    write('old', at(1, 'the Lock expired'));
    write('new', at(2, 'lock expired'));
    write('apart', at(3, 'expired, so no lock'));
    write('half', at(4, 'lock'));
    await index();
    expect(await places('lock expired')).toEqual(['new0', 'old0', 'apart0']);
    expect(await places('lock expired', { phraseOnly: true })).toEqual(['new0', 'old0']);
    expect(await search('lock expired')).toMatchObject([
      { exact: true },
      { hits: [{ snippet: 'the Lock expired', marks: [[4, 16]] }] },
      {
        exact: false,
        hits: [
          {
            marks: [
              [0, 7],
              [15, 19],
            ],
          },
        ],
      },
    ]);
  });

  it('filters by agent, project, role and tool', async () => {
    const { context, write, index, places } = setUp();
    const tell = (story: Story) => [
      story.user('needle'),
      story.run('echo "needle"', 'needle'),
      story.read('/x', 'needle'),
    ];
    write('a', tell, { agent: 'Claude Code', format: 'claude-code', project: '/srv/shop' });
    write('b', (story) => story.reply('needle'), { project: 'C:\\work\\workshop' });
    await index();
    expect(await places('needle', { agent: 'claude-code' })).toEqual(['a0', 'a1', 'a2', 'a4']);
    expect(await places('needle', { agent: 'test' })).toEqual(['b0']);
    expect(await places('needle', { project: 'shop', role: 'user' })).toEqual(['a0']);
    expect(await places('needle', { project: 'C:\\work\\workshop' })).toEqual(['b0']);
    expect(await places('needle', { project: '/shop' })).toEqual([]);
    expect(await places('needle', { role: 'assistant' })).toEqual(['a1', 'b0']);
    expect(await places('needle', { tool: 'bash' })).toEqual(['a1', 'a2']);
    expect(await places('echo "needle"')).toEqual(['a1']);
    expect(await callLocal(context, 'search.overview', {})).toMatchObject({
      agents: ['Claude Code', 'Test'],
      tools: ['Bash', 'Read'],
    });
  });

  it('gives the same hits however the pages fall', async () => {
    const { store, write, index, search, places } = setUp();
    for (const id of 'abc')
      write(id, (story) => ['x y', 'y x', 'z', 'x y', 'x y'].map((text) => story.user(text)));
    await index();
    const all = await places('x y');
    expect(all).toHaveLength(12);
    expect(await places('x y', { limit: 1 })).toEqual(all);
    const capped = await search('x y', { perSession: 2 });
    expect(capped.slice(2, 4)).toMatchObject([
      { hits: [{ step: 0 }, { step: 3 }], more: true },
      { hits: [{ step: 1 }], more: false },
    ]);
    const hurried: SessionHits[] = [];
    let after: SearchCursor | null = null;
    do {
      const page = searchSessions(
        libraryOf(store),
        { text: 'x y', phraseOnly: false, limit: 99, perSession: 2, after },
        0,
      );
      expect(page.groups.length).toBeLessThan(2);
      hurried.push(...page.groups);
      after = page.next;
    } while (after);
    expect(joinGroups(hurried)).toEqual(capped);
  });

  it.skipIf(!hasSamples)('finds the same in real logs before and after indexing', async () => {
    const { store, index, places } = setUp();
    for (const name of ['claude-code/auto-compact.jsonl', 'codex/compact.jsonl'])
      await importSample(name, store);
    const ask = () => Promise.all(['error', 'the file', '.md', 'git status'].map((text) => places(text)));
    const read = await ask();
    expect(read.flat().length).toBeGreaterThan(20);
    await index();
    expect(await ask()).toEqual(read);
  });
});

describe('the search index', () => {
  it('rules out chunks, also for one or two Chinese characters', async () => {
    const { write, index, candidates } = setUp();
    write('a', (story) => ['zebra', '连接', '接连猫'].map((text) => story.user(`${text} ${FILLER}`)));
    expect(candidates('zebra')).toEqual({ a: [{ from: 0, to: 2 }] });
    await index();
    expect(candidates('zebra')).toEqual({ a: [{ from: 0, to: 0 }] });
    expect(candidates('连接')).toEqual({ a: [{ from: 1, to: 1 }] });
    expect(candidates('猫')).toEqual({ a: [{ from: 2, to: 2 }] });
    expect(candidates('giraffe')).toEqual({});
  });

  it('goes on where it stopped, and reads only what is new', async () => {
    const { store, write, index, rows, places } = setUp();
    write('a', (story) => [1, 2, 3].map(() => story.user(FILLER)));
    expect(store.write(() => indexSession(store, 'a', 0))).toEqual({ steps: 1, done: false });
    expect(indexState(store)).toEqual({ steps: 3, pendingSteps: 2 });
    for (const word of ['one', 'two', 'three']) {
      write('a', (story) => story.user(word));
      await index();
    }
    expect(indexState(store)).toEqual({ steps: 6, pendingSteps: 0 });
    expect(store.statement('SELECT key FROM search_chunks ORDER BY key').pluck().all()).toEqual([1, 2, 3, 6]);
    expect(rows('search_index')).toBe(4);
    expect(await places('one')).toEqual(['a3']);
  });

  it('follows a step that gains blocks, and a deleted session', async () => {
    const { store, write, index, places, candidates, rows } = setUp();
    write('a', (story) => [story.reply(FILLER), story.reply(FILLER), story.run('ls')]);
    await index();
    write('a', ({ writer }) => writer.addBlocks(1, null, [{ kind: 'reply', pieces: ['zebra'] }]));
    expect(indexState(store).pendingSteps).toBe(1);
    expect(await places('zebra')).toEqual(['a1']);
    await index();
    expect(indexState(store).pendingSteps).toBe(0);
    expect(candidates('zebra')).toEqual({ a: [{ from: 1, to: 1 }] });
    deleteSession(store, 'a');
    expect(['search_index', 'search_chunks', 'search_tools'].map(rows)).toEqual([0, 0, 0]);
  });

  it('is kept current in the background, but not during an import', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
    onTestFinished(() => void vi.useRealTimers());
    const { store, context, write } = setUp();
    const pendingAfter = async (ms: number) => {
      context.storeChanged();
      await vi.advanceTimersByTimeAsync(ms);
      return indexState(store).pendingSteps;
    };
    write('a', (story) => story.user('one'));
    context.service(startSearchIndex);
    expect(await pendingAfter(2000)).toBe(0);
    let endImport = () => {};
    const run = () => new Promise<void>((resolve) => (endImport = resolve));
    context.jobs.start({ kind: 'import', run }, null, { label: 'Importing' });
    write('a', (story) => story.user('two'));
    expect(await pendingAfter(60_000)).toBe(1);
    endImport();
    expect(await pendingAfter(2000)).toBe(0);
  });
});

describe('find in a session', () => {
  it('gives each occurrence, at its offset in the block', async () => {
    const { store, write, index } = setUp();
    write('a', (story) => [story.user('Cat, cat'), story.run('"a"\n\u0001cat', 'dog')]);
    write('b', (story) => story.user('cat'));
    await index();
    expect(
      findInSession(libraryOf(store), { id: 'a', text: 'cat', fromStep: 0, after: null }, 60_000),
    ).toEqual({
      matches: [
        { step: 0, block: 0, offset: 0 },
        { step: 0, block: 0, offset: 5 },
        { step: 1, block: 0, offset: JSON.stringify({ command: '"a"\n\u0001cat' }).indexOf('cat') },
      ],
      next: null,
    });
  });

  it('starts at the cursor, and stops when its time is up or there are too many', () => {
    const { store, write } = setUp();
    write('a', (story) => ['x'.repeat(2 * MAX_FIND_MATCHES), 'x', 'x', 'x'].map((text) => story.user(text)));
    const page = (after: number | null, pageMs: number) =>
      findInSession(libraryOf(store), { id: 'a', text: 'x', fromStep: 2, after }, pageMs);
    expect([null, 3, 0, 1].map((after) => page(after, 0).next)).toEqual([3, 0, 1, null]);
    const { matches, next } = page(null, 60_000);
    expect([matches.length, matches[0]?.step, next]).toEqual([MAX_FIND_MATCHES, 2, 1]);
  });
});
