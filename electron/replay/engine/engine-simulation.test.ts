import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { invariantsOf, parseReplaySpec } from '../../../shared/model/replay';
import { ENGINE_FAULTS } from '../../../shared/model/replay-engine';
import { whyInconclusive } from '../../../shared/model/replay-proof';
import { type Model, ModelError } from '../../models/model';
import { guardEventsAfter } from '../../store/guards/guard-events';
import { Store } from '../../store/store';
import { sized } from '../../testing/sizes';
import { hasSamples, importSample, tempFolder, tempStore } from '../../testing/stores';
import { logFor } from '../inputs';
import { runReplay } from '../runner';
import { RUN_STORE_FILE, readFrames } from './frames';
import { Recording } from './recording';

const POLICIES = ['summary', 'mask', 'hybrid', 'truncate'];

async function replay(messages: number, given: object, store = tempStore(), model: Model | null = null) {
  const folder = tempFolder();
  const spec = parseReplaySpec({ policy: 'summary', source: { type: 'synthetic', messages }, ...given });
  const { signal } = new AbortController();
  return { folder, ...(await runReplay({ spec, log: logFor(spec, store), folder, model, signal })) };
}

function eventsOf(folder: string) {
  const store = Store.open(folder, RUN_STORE_FILE);
  const events = guardEventsAfter(store, 0);
  store.close();
  return events;
}

test.each(POLICIES)('%s holds every invariant under chaos, and each is checked', async (policy) => {
  const steps = sized(300, 600);
  const run = await replay(steps, { policy, chaos: true, engine: { budget: 16_000 } });
  expect(run).toMatchObject({ violations: [], steps });
  expect(Math.min(...Object.values(run.checks))).toBeGreaterThan(0);
  expect(run.batches).toBeGreaterThan(10);
});

test('chaos reaches every fault, and every way for an attempt to end', async () => {
  const { engine, violations } = await replay(2000, { chaos: true, engine: { budget: 10_000 } });
  expect(violations).toEqual([]);
  expect(ENGINE_FAULTS.filter((fault) => engine!.faults[fault] === 0)).toEqual([]);
  const refusals = ['lock-held', 'lease-lost', 'cooldown', 'rest', 'breaker', 'rotated', 'already-compacted'];
  expect(Object.keys(engine!.attempts)).toEqual(
    expect.arrayContaining(['committed', 'failed', 'cancelled', 'reclaimed', ...refusals]),
  );
});

test('without chaos no fault strikes, and the window follows the budget', async () => {
  const run = await replay(400, { source: { type: 'synthetic', messages: 400, mix: { dump: 0 } } });
  expect(Object.values(run.engine!.faults).filter(Boolean)).toEqual([]);
  const sizes = readFrames(run.folder).map(({ tokens }) => tokens);
  expect(Math.max(...sizes)).toBeGreaterThan(24_000);
  expect(Math.max(...sizes)).toBeLessThan(32_000);
  expect(run.view).toContain('summary: A stand-in for');
});

describe.each(sized(POLICIES.slice(0, 1), POLICIES))(
  'a planted defect is caught by its own invariant, under %s',
  (policy) => {
    test.each(invariantsOf('summary'))('%s', async (defect) => {
      const { violations } = await replay(1000, { policy, defect });
      const broken = violations.map(({ invariant }) => invariant);
      // A message that is lost can be one half of a call.
      const alone = defect === 'nothing-lost' ? broken.filter((name) => name !== 'no-orphan-result') : broken;
      expect(alone).toEqual([defect]);
    });
  },
);

test('the same seed gives the same run, and another seed does not', async () => {
  const trace = async (seed: number) => {
    const { folder, view } = await replay(sized(120, 300), { seed, chaos: true, summarizer: 'offline' });
    return JSON.stringify([view, readFrames(folder), eventsOf(folder)]);
  };
  const first = await trace(5);
  expect(await trace(5)).toBe(first);
  expect(await trace(6)).not.toBe(first);
});

test('simulated time waits for a real model', async () => {
  const complete = async () =>
    sleep(30, { text: 'From the model.', toolCalls: [], inputTokens: null, outputTokens: null });
  const model = { name: 'slow', contextTokens: 400_000, maxOutputTokens: 8000, complete };
  const run = await replay(200, { summarizer: 'model' }, tempStore(), model);
  expect(run).toMatchObject({
    violations: [],
    summarizerCalls: run.batches,
    view: expect.stringContaining('From the model.'),
  });
  expect(run.engine!.attempts.failed).toBeUndefined();
});

test('a run proves nothing if every model call failed, or nothing was compacted', async () => {
  const complete = () => Promise.reject(new ModelError('auth', 'The key was refused.'));
  const model = { name: 'down', contextTokens: 400_000, maxOutputTokens: 8000, complete };
  const spec = parseReplaySpec({ policy: 'summary', source: { type: 'synthetic' } });
  const failed = await replay(120, { summarizer: 'model' }, tempStore(), model);
  expect(failed.violations).toEqual([]);
  expect(whyInconclusive(spec, failed)).toMatch(/^All \d+ model calls failed.*The key was refused/);
  expect(whyInconclusive(spec, await replay(2, {}))).toContain('never compacted');
});

test.each([0, 1, 2])('a log of %i messages replays', async (count) => {
  expect(await replay(count, { chaos: true })).toMatchObject({ violations: [], steps: count });
});

test('a recording places each commit at the step where the window shrank, through rotations', async () => {
  const run = await replay(300, {
    source: { type: 'synthetic', messages: 300, mix: { dump: 0 } },
    engine: { commitMode: 'rotation' },
  });
  const recording = new Recording(run.folder);
  const frames = readFrames(run.folder);
  const drops = frames.flatMap(({ tokens }, step) =>
    tokens < (frames[step - 1]?.tokens ?? 0) ? [step] : [],
  );
  const { attempts } = recording.track(0, 299).lanes;
  expect(attempts.filter(({ outcome }) => outcome === 'committed').map(({ step }) => step)).toEqual(drops);
  expect(recording.commitsAround(drops[1])).toEqual({ before: drops[0], after: drops[2] });
  expect(recording.frame(drops[1])).toMatchObject({
    rotations: 2,
    why: { outcome: 'committed' },
    inForce: [{ lane: 'rest' }],
  });
  expect(recording.frame(drops[1] + 4)).toMatchObject({ why: { outcome: 'not-due' }, inForce: [] });
});

test.skipIf(!hasSamples).each(['claude-code/micro-compact.jsonl', 'codex/fork.jsonl'])(
  '%s holds every invariant under chaos',
  async (name) => {
    const { store, session } = await importSample(name);
    const run = await replay(
      0,
      { source: { type: 'session', id: session.id }, chaos: true, summarizer: 'offline' },
      store,
    );
    expect(run.violations).toEqual([]);
    expect(run.batches).toBeGreaterThan(0);
  },
);
