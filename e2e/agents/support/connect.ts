import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect } from 'vitest';
import { installInto } from '../../../electron/agents/testing/installed';
import { sessionLoss } from '../../../electron/analysis/diagnosis/session-loss';
import { addPin } from '../../../electron/store/pins';
import { SessionReader } from '../../../electron/store/session-reader';
import { listSessions } from '../../../electron/store/sessions';
import { sourceWarnings } from '../../../electron/store/sources';
import { Store } from '../../../electron/store/store';
import type { AgentId } from '../../../shared/model/connect';
import { type Sandbox, sandbox } from './sandbox';
import type { Answer, Call } from './scripted-server';
import { furnishShop } from './shop';

export const RULE = 'Never edit the files in db/migrations';
export const PIN = 'The till closes at six on Fridays.';
const DROPPED = 'The ledger for March ends at 48213 cents.';

const textOf = (file: string) => (existsSync(file) ? readFileSync(file, 'utf8') : null);

/** A sandbox whose agent is connected just before its first start, by a Memscope with awkward paths. */
export function connectedSandbox(agent: AgentId, flags: string[] = []) {
  const plain = sandbox(agent);
  furnishShop(plain);
  plain.write('project/ledger.txt', `${DROPPED}\n`);
  const script = installInto(join(plain.root, "Joe's $tools"));
  const storeFolder = join(plain.root, 'the store');
  const memscope = (...args: string[]) =>
    JSON.parse(
      execFileSync(process.execPath, [script, '--store', storeFolder, '--json', ...args], {
        cwd: plain.project,
        env: { HOME: plain.home },
        encoding: 'utf8',
      }),
    );
  const settings: { file: string; before: string | null; connected: string | null }[] = [];

  const box: Sandbox = {
    ...plain,
    // A driver writes its settings at each start, which would disconnect the agent.
    write: (name, content) =>
      existsSync(join(plain.root, name)) ? join(plain.root, name) : plain.write(name, content),
    start(program, args, { OPENCODE_PURE: _keepsPluginsOut, ...env }) {
      if (settings.length === 0) {
        const files: string[] = memscope('connect', agent, '--dry-run', ...flags).changes.map(
          ({ file }) => file,
        );
        const before = files.map(textOf);
        memscope('connect', agent, '--yes', ...flags);
        settings.push(...files.map((file, at) => ({ file, before: before[at], connected: textOf(file) })));
      }
      return plain.start(program, args, env);
    },
  };

  function withStore<Result>(work: (store: Store) => Result) {
    const store = Store.open(storeFolder);
    try {
      return work(store);
    } finally {
      store.close();
    }
  }

  /** A file that the agent has written to since keeps all but our part. Any other has its old bytes. */
  function expectCleanDisconnect() {
    const last = settings.map(({ file }) => textOf(file));
    memscope('disconnect', agent, '--yes');
    for (const [at, { file, before, connected }] of settings.entries()) {
      if (last[at] === connected) expect(textOf(file)).toBe(before);
      else {
        const read = (text) => (file.endsWith('.toml') ? parse(text) : JSON.parse(text));
        const ours = (key, value) =>
          key === 'memscope' || JSON.stringify(value)?.startsWith('{"memscope"') ? undefined : value;
        expect(read(textOf(file))).toEqual(JSON.parse(JSON.stringify(read(last[at]), ours)));
      }
    }
  }

  const status = () => memscope('connect').agents.find((one) => one.agent === agent);
  return { box, script, storeFolder, withStore, status, expectCleanDisconnect };
}

export interface Driver {
  calls: Call[];
  planned: Answer[];
  say(prompt: string): Promise<unknown>;
  compact(): Promise<unknown>;
  finish(): Promise<unknown>;
  read(file: string): NonNullable<Answer['calls']>[number];
  /** The answers by which the model searches. */
  recall(query: string): Answer[];
  /** The usage that sets off a compaction. */
  fullTokens: number;
  /** Pushes the first prompt out of what the agent keeps at a compaction. */
  padding?: string;
}

export const times = (call: Call, text: string) =>
  call.parts
    .map((part) => part.text)
    .join('\n')
    .split(text).length - 1;

/** One session with a manual and an automatic compaction, whose scripted summaries leave out a rule and a pin. */
export async function expectMended(connected: ReturnType<typeof connectedSandbox>, driver: Driver) {
  const { box, withStore, status } = connected;
  const { calls, planned, say, read, padding = '' } = driver;
  /** The calls of the conversation that `work` brings about, from the last summary on. */
  async function afterCompaction(work: () => Promise<unknown>) {
    const from = calls.length;
    await work();
    const summary = calls.findLastIndex(({ answer }) => answer.aside);
    expect(summary).toBeGreaterThanOrEqual(from);
    const summaries = calls.slice(from, summary + 1).filter(({ answer }) => !answer.isEcho);
    return { summaries, next: calls.slice(summary + 1) };
  }

  planned.push({ calls: [read('ledger.txt')] }, { calls: [read('stock.txt')] });
  await say(`${RULE}, they have already run in production.`);
  planned.push({ calls: [read('notes.txt')] });
  await say(`Look at the notes. ${padding}`);
  await say(`Thank you. ${padding}`);
  withStore((store) => addPin(store, { text: PIN, project: box.project }));
  expect(status()).toMatchObject({ found: true, health: 'working', lastGivenAt: null });

  const manual = await afterCompaction(async () => {
    await driver.compact();
    planned.push({ calls: [read('stock.txt')] });
    await say('What is in stock?');
  });
  const automatic = await afterCompaction(async () => {
    planned.push(
      { calls: [read('cart.js')], contextTokens: driver.fullTokens },
      { calls: [read('notes.txt')] },
    );
    await say('Look at the cart.');
    planned.push(...driver.recall('ledger March'));
    await say('Where did the ledger end?');
  });
  await driver.finish();

  expect(status()).toMatchObject({ health: 'working', lastFailure: null });
  for (const { next } of [manual, automatic]) {
    expect(next.length).toBeGreaterThan(1);
    expect(next.map((call) => [times(call, RULE), times(call, PIN)])).toEqual(next.map(() => [1, 1]));
  }
  expect(manual.summaries.some((call) => times(call, PIN) > 0)).toBe(status().guidesSummary);
  expect(times(automatic.next[0], DROPPED)).toBe(0);
  expect(automatic.next.at(-1)?.parts.findLast(({ type }) => type === 'result')?.text).toContain(DROPPED);

  const given = withStore((store) => new SessionReader(store, listSessions(store)[0].id).givenBack());
  expect(given.map(({ text }) => text)).toEqual([
    expect.stringContaining(RULE),
    expect.stringContaining(RULE),
  ]);
  withStore((store) => {
    const reader = new SessionReader(store, listSessions(store)[0].id);
    const rules = sessionLoss(reader).map(({ facts }) => facts.find(({ text }) => text.includes(RULE)));
    const kept = { fate: 'kept', evidence: { givenBack: true } };
    expect(rules).toMatchObject([kept, kept]);
    expect(sourceWarnings(store, reader.source)).toEqual([]);
  });
  connected.expectCleanDisconnect();
}
