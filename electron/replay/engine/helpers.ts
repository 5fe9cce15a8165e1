import type { ReplaySpec } from '../../../shared/model/replay';
import type { EngineEnvironment } from '../../engine/context';
import { extractiveSummarizer } from '../../engine/summarizers/extractive';
import { modelSummarizer } from '../../engine/summarizers/model';
import type { Summarizer, SummaryRequest } from '../../engine/summarizers/summarizer';
import { type Model, ModelError } from '../../models/model';
import { sleep } from '../../support/clock';
import type { Faults } from './faults';
import type { SimulatedProcess } from './process';

const stubSummarizer: Summarizer = {
  name: 'stub',
  contextTokens: () => null,
  summarize: async ({ messages, budgetTokens }) =>
    `A stand-in for ${messages.length} messages.`.padEnd(budgetTokens, ' And so on.'),
};

const fail =
  (...args: ConstructorParameters<typeof ModelError>) =>
  (): Promise<string> =>
    Promise.reject(new ModelError(...args));

const FAILURES: ((request: SummaryRequest) => Promise<string>)[] = [
  fail('rate-limit', 'The endpoint is limiting requests (HTTP 429).'),
  fail('rate-limit', 'The endpoint is limiting requests (HTTP 429, Retry-After 240).', 240_000),
  fail('network', 'The connection to the endpoint was dropped.'),
  fail('server', 'The endpoint refused the request (HTTP 500).'),
  fail('cut-off', 'The reply was cut off by its length limit.'),
  fail('no-provider', 'No summary model is set up.'),
  async () => '',
  async ({ messages, previous }) => `${previous}${JSON.stringify(messages)}`,
  // A hang, which ignores its signal too.
  () => new Promise(() => {}),
];

/** The flush and the summarizer. They run under the lock, so this is where a holder is slow, stalls or dies. */
export class Helpers {
  summarizerCalls = 0;
  flushes = 0;
  /** Simulated time stands still while a real model answers. */
  realCall: Promise<unknown> = Promise.resolve();
  private readonly summarizer: Summarizer;
  private readonly isReal: boolean;

  constructor(
    private readonly faults: Faults,
    { summarizer }: ReplaySpec,
    model: Model | null,
    private readonly signal: AbortSignal,
  ) {
    this.isReal = model !== null;
    const offline = summarizer === 'offline' ? extractiveSummarizer : stubSummarizer;
    this.summarizer = model ? modelSummarizer(() => model) : offline;
  }

  for(process: SimulatedProcess, alwaysFails: boolean): Pick<EngineEnvironment, 'flush' | 'summarizer'> {
    const summarize = (request: SummaryRequest): Promise<string> =>
      this.summarize(process, request, alwaysFails);
    return {
      flush: { contextTokens: () => null, flush: ({ signal }) => this.flush(process, signal) },
      summarizer: () => ({ ...this.summarizer, summarize }),
    };
  }

  private async flush(process: SimulatedProcess, signal: AbortSignal): Promise<void> {
    const { faults } = this;
    this.flushes++;
    const takesMs = faults.strikes('slow') ? faults.seconds(25, 150) : faults.seconds(1, 4);
    if (faults.strikes('crash')) process.after(faults.random.between(0, takesMs), () => process.crash());
    else if (faults.strikes('stall')) process.stall(faults.seconds(240, 600));
    await sleep(process, takesMs, signal);
  }

  private async summarize(
    process: SimulatedProcess,
    request: SummaryRequest,
    alwaysFails: boolean,
  ): Promise<string> {
    const { faults } = this;
    this.summarizerCalls++;
    if (!this.isReal) await sleep(process, faults.seconds(3, 12), request.signal);
    if (alwaysFails || faults.strikes('failure')) return faults.random.pick(FAILURES)(request);
    if (!this.isReal) return this.summarizer.summarize(request);
    const reply = this.summarizer.summarize({
      ...request,
      signal: AbortSignal.any([request.signal, this.signal]),
    });
    this.realCall = reply.catch(() => {});
    return reply;
  }
}
