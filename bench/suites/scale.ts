import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { callLocal } from '../../electron/host/local';
import { createLocalContext } from '../../electron/host/local-context';
import type { OwnedContext } from '../../electron/host/owned-context';
import { listSessions } from '../../electron/store/sessions';
import { Store } from '../../electron/store/store';
import { seededRandom } from '../../electron/support/random';
import type { Job } from '../../shared/model/job';
import type { Run } from '../../shared/model/replay';
import type { Session } from '../../shared/model/session';
import { analyseStore } from '../diagnose';
import { frameTimes, inBrowser, reportFrames, sessionGestures } from '../frames';
import { importAgainstBaseline } from '../import-runs';
import { claudeCodeRecords } from '../logs/claude-code';
import { writeLog } from '../logs/prose';
import { type Bench, interleaved, type Server, type Suite } from '../suite';

/** A little more than the generator writes, so that no session falls short. */
const RECORDS_PER_STEP = 1.86;
const QUERY_ROUNDS = 301;

type Query = (context: OwnedContext, session: Session, share: number) => Promise<unknown>;

const stepAt = ({ steps }: Session, share: number): number => Math.floor(share * (steps - 64));

const QUERIES: Record<string, Query> = {
  'window at a step': (context, session, share) =>
    callLocal(context, 'session.window', { id: session.id, step: stepAt(session, share) }),
  // From a quarter of the session to all of it, which covers every number of buckets that a level gives.
  'timeline query': (context, { id, steps }, share) =>
    callLocal(context, 'session.timeline', {
      id,
      fromStep: 0,
      toStep: Math.floor(steps * 4 ** -share),
      maxBuckets: 2048,
    }),
  'transcript page': (context, session, share) =>
    callLocal(context, 'session.steps', { id: session.id, fromStep: stepAt(session, share), count: 64 }),
};

function writeSession(path: string, steps: number, seed: number): void {
  writeLog(path, claudeCodeRecords({ seed }), { records: Math.ceil(steps * RECORDS_PER_STEP) });
}

async function compareQueries(bench: Bench, folders: [large: string, small: string]): Promise<void> {
  const contexts = folders.map((folder) => createLocalContext(Store.open(folder)));
  const sessions = contexts.map(({ store }) => listSessions(store)[0] as Session);
  for (const { steps } of sessions) bench.figure('steps', steps, '');
  const { fraction } = seededRandom(1);
  for (const [name, query] of Object.entries(QUERIES)) {
    const ask = (at: number) => async () =>
      JSON.stringify(await query(contexts[at] as OwnedContext, sessions[at] as Session, fraction()));
    const [largeMs, smallMs] = await interleaved(QUERY_ROUNDS, ask(0), ask(1));
    bench.ratio(`${name}, 1,000,000 steps / 10,000`, largeMs, smallMs, 2);
  }
  for (const context of contexts) {
    await context.close();
    context.store.close();
  }
}

async function measureFrames(bench: Bench, page: Page, server: Server, otherLog: string): Promise<void> {
  const [session] = await server.call<Session[]>('library.sessions', {});
  await page.goto(`${server.url}#/session/${session?.id}`);
  // This lane has marks once the page has the analysis.
  await page.locator('.lane', { hasText: 'Harms' }).getByRole('button').nth(1).waitFor({ timeout: 120_000 });
  const idle = await frameTimes(page);
  const report = async (meanwhile: string): Promise<void> => {
    for (const [gesture, frames] of Object.entries(await sessionGestures(page)))
      reportFrames(bench, gesture + meanwhile, frames, idle);
  };
  await report('');

  const spec = { source: { type: 'synthetic', messages: 1_000_000 } };
  const run = await server.call<Run>('replay.start', { spec });
  await report(' + replay');
  if ((await server.call<Run>('replay.run', { id: run.id })).state !== 'running')
    throw new Error('The replay ended before the gestures did.');
  await server.call('replay.delete', { id: run.id });

  const job = await server.call<Job>('library.import', { paths: [otherLog] });
  await report(' + import');
  if ((await server.call<Job[]>('jobs.list', {})).find(({ id }) => id === job.id)?.state !== 'running')
    throw new Error('The import ended before the gestures did.');
}

const suite: Suite = {
  title: 'a Claude Code session of 1,000,000 steps',
  probes: { analyse: analyseStore },
  async run(bench) {
    const [log, small] = [join(bench.folder, 'session.jsonl'), join(bench.folder, 'small')];
    writeSession(log, 10_000, 1);
    await bench.memscope(['import', log, '--store', small]);
    writeSession(log, bench.quick ? 50_000 : 1_000_000, 1);
    const { importMs, baselineMs, peakRssBytes, store } = await importAgainstBaseline(bench, log, 1);
    bench.ratio('import / readline and JSON.parse', importMs, baselineMs, 1.2);
    bench.memory('peak memory', peakRssBytes, 400);
    rmSync(log);
    const diagnosis = await bench.inProcess<number>('analyse', { folder: store });
    bench.figure('background analysis, with every finding', Math.round(diagnosis.value / 1000), 's');
    bench.memory('peak memory of that analysis', diagnosis.peakRssBytes, 400);
    await compareQueries(bench, [store, small]);

    const otherLog = join(bench.folder, 'other.jsonl');
    writeSession(otherLog, 300_000, 2);
    await inBrowser(bench, store, (page, server) => measureFrames(bench, page, server, otherLog));
  },
};

export default suite;
