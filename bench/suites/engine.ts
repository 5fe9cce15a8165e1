import { join } from 'node:path';
import { callLocal } from '../../electron/host/local';
import { createLocalContext } from '../../electron/host/local-context';
import type { OwnedContext } from '../../electron/host/owned-context';
import { Store } from '../../electron/store/store';
import { seededRandom } from '../../electron/support/random';
import type { CheckedAgentMessage } from '../../shared/api/calls/engine';
import { Prose } from '../logs/prose';
import { median, type Suite, timeMs } from '../suite';

/** Small enough that the short session has been compacted too, and so has a window of the same size. */
const BUDGET_TOKENS = 40_000;
/** Messages come faster than any agent's, so a rest after each commit would let the window grow without end. */
const SETTINGS = { budgetTokens: BUDGET_TOKENS, restSeconds: 0 };
const FILL_BATCH = 100;
const ROUNDS = 600;

/** An agent that reads a file, five times a turn. Each has its own store. */
class Agent {
  readonly times: number[] = [];
  compactions = 0;
  private readonly context: OwnedContext;
  private readonly prose = new Prose(seededRandom(1));
  private readonly id = 'agent';
  private sent = 0;

  constructor(folder: string) {
    this.context = createLocalContext(Store.open(folder), {
      home: folder,
      platform: process.platform,
      env: {},
    });
  }

  async fill(messages: number): Promise<void> {
    await callLocal(this.context, 'engine.create', { id: this.id, settings: SETTINGS });
    while (this.sent < messages)
      await this.exchange(Array.from({ length: FILL_BATCH }, () => this.nextMessage()));
    this.compactions = 0;
  }

  async timeOne(): Promise<void> {
    const message = this.nextMessage();
    this.times.push(await timeMs(() => this.exchange([message])));
  }

  async close(): Promise<void> {
    await this.context.close();
    this.context.store.close();
  }

  private async exchange(messages: CheckedAgentMessage[]): Promise<void> {
    await callLocal(this.context, 'engine.append', { id: this.id, messages });
    const { compaction } = await callLocal(this.context, 'engine.window', { id: this.id });
    if (compaction && compaction.outcome !== 'committed') throw new Error(compaction.message);
    if (compaction) this.compactions++;
  }

  private nextMessage(): CheckedAgentMessage {
    const { prose } = this;
    const number = this.sent++;
    const id = prose.uuid();
    const place = number % 12;
    if (place === 0) return { id, role: 'user', content: prose.words(200) };
    if (place === 11) return { id, role: 'assistant', content: prose.words(400) };
    if (place % 2 === 0)
      return { id, role: 'tool', tool_call_id: `call_${number - 1}`, content: prose.code(1000) };
    const call = { name: 'read_file', arguments: JSON.stringify({ path: prose.path() }) };
    return {
      id,
      role: 'assistant',
      tool_calls: [{ id: `call_${number}`, type: 'function', function: call }],
    };
  }
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

const suite: Suite = {
  title: `an append plus a window request, by the handlers, at a budget of ${BUDGET_TOKENS} tokens`,
  async run(bench) {
    const length = bench.quick ? 5000 : 100_000;
    const [short, long] = [new Agent(join(bench.folder, 'short')), new Agent(join(bench.folder, 'long'))];
    await short.fill(1000);
    await long.fill(length);
    for (let round = 0; round < ROUNDS; round++) for (const agent of [short, long]) await agent.timeOne();
    const sizes = `after ${length} / 1000 messages`;
    bench.ratio(`median of ${ROUNDS} in turn, ${sizes}`, median(long.times), median(short.times), 2);
    bench.ratio(`mean, compactions included, ${sizes}`, mean(long.times), mean(short.times), 2);
    bench.figure('compactions among them, long session', long.compactions, '');
    bench.figure('compactions among them, short session', short.compactions, '');
    await Promise.all([short.close(), long.close()]);
  },
};

export default suite;
