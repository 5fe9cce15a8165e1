import { describe, expect, test } from 'vitest';
import { guardsInForce } from '../../../shared/model/guard-history';
import { lanesWithin, sessionHistory } from '../../analysis/guards/history';
import { reply, rig, START, turns, user } from '../../engine/testing/rig';
import * as hermesRows from '../../importers/formats/hermes/testing/fixtures';
import { hermesHome } from '../../importers/formats/hermes/testing/home';
import { ModelError } from '../../models/model';
import { addCounted } from '../../store/drafts';
import { SessionReader } from '../../store/session-reader';
import { writeSession } from '../../store/session-recorder';
import { createSession } from '../../store/sessions';
import type { Store } from '../../store/store';
import { hasSamples, importSample, tempFolder, tempStore } from '../../testing/stores';
import { callLocal } from '../local';
import { createLocalContext } from '../local-context';

function asking(store: Store) {
  const context = createLocalContext(store, { home: tempFolder(), platform: 'linux', env: {} });
  const ask = (name, input = {}): Promise<any> => callLocal(context, name, input);
  return { ask, why: async (id, step) => (await ask('guards.why', { id, step })).sentence };
}

function importedSession(store: Store, id: string, minutes: number, details = {}) {
  createSession(store, { id, format: 'made-up', agent: 'Agent', origin: 'imported', ...details });
  writeSession(store, id, (writer) => {
    for (let n = 0; n < minutes; n++)
      addCounted(writer, {
        role: 'user',
        record: null,
        time: START + n * 60_000,
        blocks: [{ kind: 'prompt', pieces: [`message ${n}`] }],
      });
  });
}

test('an attempt is listed while it runs, and its cooldown is named after its cause', async () => {
  const { engine, id, store, append, summarize, pass } = rig();
  const { ask } = asking(store);
  const outcomes = async () =>
    (await ask('guards.decisions', { id, limit: 9 })).decisions.map((one) => one.outcome);
  append(...turns(9));
  expect(await outcomes()).toEqual([]);
  let fail: (error: Error) => void;
  summarize.mockReturnValueOnce(
    new Promise((_, reject) => {
      fail = reject;
    }),
  );
  const attempt = engine.compact(id);
  await expect.poll(() => summarize.mock.calls.length).toBe(1);
  expect(await outcomes()).toEqual(['started']);
  expect(await ask('guards.status', { id })).toMatchObject({ last: { outcome: 'started' } });
  fail(new ModelError('server', 'The endpoint answered with HTTP 500.'));
  await attempt;
  expect(await outcomes()).toEqual(['failed']);
  const { spans } = await ask('guards.lanes', { id, fromStep: 0, toStep: 99 });
  expect(spans.at(-1)).toMatchObject({ lane: 'cooldown', label: 'server-error' });

  await pass(10);
  summarize.mockImplementationOnce(async () => {
    const { last } = await ask('guards.status', { id });
    return `The last attempt is ${last.outcome}.`;
  });
  expect((await engine.compact(id)).summary).toContain('is started');
});

test('each step of a failure, its cooldown and the commit after it has its own sentence', async () => {
  const { engine, id, store, append, summarize, pass } = rig();
  const { ask, why } = asking(store);
  append(...turns(9));
  summarize.mockRejectedValueOnce(new ModelError('rate-limit', 'The endpoint is limiting requests.'));
  await engine.window(id);
  await pass(10);
  append(user('a'));
  await engine.window(id);
  await engine.window(id);
  await pass(10);
  append(reply('b'));
  await pass(100);
  append(user('c'));
  await engine.window(id);

  expect(await why(id, 1)).toBe(
    'No compaction was due: the window, about 1,000 tokens, was below the trigger of 8,000.',
  );
  expect(await why(id, 16)).toMatch(
    /had reached the trigger of 8,000: the check runs when the agent next asks/,
  );
  expect(await why(id, 17)).toBe('An automatic compaction failed: the endpoint is limiting requests.');
  expect(await why(id, 18)).toMatch(/^An automatic compaction was refused: the cooldown .* 50 s left/);
  expect(await why(id, 19)).toMatch(/^No automatic compaction could run: a cooldown was in force/);
  expect(await why(id, 20)).toBe(
    'A compaction was under way: pid 1 held the lock, and committed at step 21.',
  );
  expect(await why(id, 21)).toMatch(
    /^A compaction \(summary\) ran because the window reached the trigger, .* from 9,003/,
  );

  const { spans } = await ask('guards.lanes', { id, fromStep: 0, toStep: 99 });
  expect(spans.map((span) => [span.lane, span.fromStep, span.toStep, span.ending])).toEqual([
    ['lock', 17, 17, 'failed'],
    ['lock', 20, 21, 'committed'],
    ['cooldown', 17, 19, null],
    ['rest', 21, 21, null],
  ]);
  const { decisions, hasMore } = await ask('guards.decisions', { id, limit: 2 });
  expect([decisions.map(({ outcome, count }) => `${outcome} ${count}`), hasMore]).toEqual([
    ['committed 1', 'refused 2'],
    true,
  ]);
});

test('a person clears a cooldown and resets a breaker, but not those of an imported session', async () => {
  const { engine, id, store, append, summarize } = rig({ offlineFallback: true });
  const { ask } = asking(store);
  summarize.mockRejectedValue(new ModelError('network', 'No route.'));
  for (const label of ['first', 'second']) {
    append(...turns(9, 500, label));
    await engine.compact(id);
  }
  const inForce = async () => guardsInForce((await ask('guards.board'))[0], Date.now());
  expect(await inForce()).toEqual(['cooldown', 'breaker', 'rest']);
  await ask('guards.clearCooldown', { id });
  await ask('guards.resetBreaker', { id });
  expect(await inForce()).toEqual(['rest']);
  expect((await ask('guards.decisions', { id, limit: 2 })).decisions.map(({ sentence }) => sentence)).toEqual(
    ['A person reset the breaker.', 'A person cleared the cooldown.'],
  );
  importedSession(store, 'theirs', 1);
  await expect(ask('guards.clearCooldown', { id: 'theirs' })).rejects.toThrow('read-only');
});

test('a rotation ends the parent, and the child shows the rest that it inherited', async () => {
  const { engine, id, store, append } = rig({ commitMode: 'rotation' });
  const { ask } = asking(store);
  append(...turns(9));
  const { sessionId: child } = await engine.compact(id);
  const lineage = await ask('guards.lineage', { id: child });
  expect(lineage.map(({ session, continuations }) => [session.id, continuations])).toEqual([
    [id, 1],
    [child, 0],
  ]);
  expect(await ask('guards.status', { id })).toMatchObject({
    hasEnded: true,
    last: { outcome: 'committed' },
  });
  expect((await ask('guards.lanes', { id: child, fromStep: 0, toStep: 99 })).used).toEqual(['rest']);
});

test('a lineage shows a fork, and survives a cycle', async () => {
  const store = tempStore();
  const parents = { a: 'c', b: 'a', c: 'b', d: 'b' };
  for (const [id, parentId] of Object.entries(parents))
    importedSession(store, id, 1, { parentId, relation: 'continuation' });
  const lineage = await asking(store).ask('guards.lineage', { id: 'd' });
  expect(lineage.map(({ session, continuations }) => session.id + continuations).sort()).toEqual([
    'a1',
    'b2',
    'c1',
    'd0',
  ]);
});

test("an agent's guards that were read after its messages are placed by their times", async () => {
  const store = tempStore();
  const { ask, why } = asking(store);
  importedSession(store, 'theirs', 20);
  const lock = {
    holder: 'pid=7:tid=1',
    pid: 7,
    host: null,
    acquiredAt: START + 150_000,
    expiresAt: START + 450_000,
  };
  const cooldown = { until: START + 630_000, reason: 'timeout', strikes: null };
  writeSession(store, 'theirs', (writer) => writer.observeGuards({ lock, cooldown }, { time: START + 9e6 }));
  const { spans } = await ask('guards.lanes', { id: 'theirs', fromStep: 0, toStep: 19 });
  expect(spans.map((span) => [span.lane, span.fromStep, span.toStep])).toEqual([
    ['lock', 2, 7],
    ['cooldown', 10, 10],
  ]);
  expect(await why('theirs', 5)).toBe('A compaction was under way: pid 7 held the lock.');
  expect(await why('theirs', 19)).toMatch(/the log records neither a trigger nor an attempt/);
  importedSession(store, 'unguarded', 3);
  const failure = { type: 'compaction-failed', trigger: null, reason: 'other', message: 'It failed.' };
  writeSession(store, 'unguarded', (writer) => writer.addEvent(failure, { time: START }));
  expect(await ask('guards.board')).toMatchObject([{ isOurs: false, liveness: 'unknown', lock: { pid: 7 } }]);
});

test("Hermes's log explains a failure, a refusal and a compaction, each once", async () => {
  const hermes = hermesHome();
  const turn = (text: string) =>
    hermes.say('s', hermesRows.user(text), hermesRows.assistant(`${text}: done`));
  hermes.start('s');
  turn('one');
  hermes.log(
    's',
    'Failed to generate context summary: Request timed out. Further summary attempts paused for 4 seconds.',
  );
  turn('two');
  hermes.log('s', 'compression skipped: another path is compressing session=s');
  turn('three');
  hermes.log('s', 'context compression started: session=s messages=6 tokens=~9,000');
  hermes.compact('s', { head: 1, tail: 1 }, [hermesRows.summary('S')]);
  hermes.log('s', 'context compression done: session=s messages=6->3 tokens=~900');
  turn('four');
  const { store } = await hermes.look();
  const { ask, why } = asking(store);
  const { decisions } = await ask('guards.decisions', { id: 's', limit: 9 });
  expect(decisions.map(({ step, outcome }) => `${step} ${outcome}`)).toEqual([
    '6 committed',
    '5 started',
    '3 refused',
    '1 failed',
  ]);
  expect(await why('s', 2)).toMatch(
    /^No automatic compaction could run: a cooldown was in force .*timed out/,
  );
});

test('crowded lanes are thinned, and every span and attempt is still counted', () => {
  const store = tempStore();
  importedSession(store, 'busy', 0);
  writeSession(store, 'busy', (writer) => {
    for (let n = 0; n < 4000; n++) {
      const at = { time: START + n * 60_000 };
      addCounted(writer, {
        role: 'user',
        record: null,
        time: at.time,
        blocks: [{ kind: 'prompt', pieces: ['more'] }],
      });
      writer.addEvent(
        { type: 'cooldown-started', until: at.time + 30_000, reason: 'network', message: null },
        at,
      );
      writer.addEvent(
        { type: 'compaction-failed', trigger: 'auto', reason: 'network', message: 'No route.' },
        at,
      );
    }
  });
  const { spans, attempts } = lanesWithin(sessionHistory(new SessionReader(store, 'busy')), 0, 3999);
  for (const marks of [spans, attempts]) {
    expect(marks.length).toBeLessThanOrEqual(400);
    expect(marks.reduce((sum, { count }) => sum + count, 0)).toBe(4000);
  }
});

describe.skipIf(!hasSamples)('a real log without guards', () => {
  test('is explained by its own compactions, and has no lanes', async () => {
    const { store, session, reader } = await importSample('claude-code/auto-compact.jsonl');
    const { ask, why } = asking(store);
    const [{ step }] = reader.compactions();
    expect(await why(session.id, step)).toBe(
      'A compaction ran because the window reached the trigger, and the context went from 154,992 to 49,761 tokens.',
    );
    expect(await why(session.id, 2)).toContain(`the agent compacted by itself at 154,992 (step ${step})`);
    expect((await ask('guards.lanes', { id: session.id, fromStep: 0, toStep: 99 })).used).toEqual([]);
  });
});
