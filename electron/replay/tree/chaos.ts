import { type NodeSummarizer, SummaryRefused } from '../../summary-tree/node-summarizer';
import { type Clock, sleep } from '../../support/clock';
import { seededRandom } from '../../support/random';
import { faultsOn, TREE_FAULTS } from '../swarm';

const MINUTE_MS = 60_000;
/** Keeps the faults' random numbers apart from the log's. */
const FAULT_STREAM = 0xfa17;

/**
 * Makes a summarizer slow, unreliable and wordy. Unequal delays put its answers out of order. The
 * seed also picks which faults strike and how often, which reaches states that one even mix would miss.
 */
export function withChaos(summarizer: NodeSummarizer, clock: Clock, seed: number): NodeSummarizer {
  const random = seededRandom(seed ^ FAULT_STREAM);
  const on = faultsOn(seed, TREE_FAULTS);
  const upTo = (fault: (typeof TREE_FAULTS)[number], most: number): number =>
    on.includes(fault) ? most * (0.1 + 0.9 * random.fraction()) : 0;
  const odds = {
    slow: upTo('slow', 0.5),
    stalled: upTo('stalled', 0.01),
    outage: upTo('outage', 0.004),
    failed: upTo('failed', 0.15),
    refused: upTo('refused', 0.03),
    oversized: upTo('oversized', 0.2),
  };
  const wait = (minutes: number): Promise<void> => sleep(clock, random.between(1, minutes * MINUTE_MS));
  let outageEndsAt = 0;

  return async (request) => {
    if (random.chance(odds.stalled)) await wait(120);
    else if (random.chance(odds.slow)) await wait(5);
    if (clock.now() >= outageEndsAt && random.chance(odds.outage)) {
      outageEndsAt = clock.now() + random.between(10, 90) * MINUTE_MS;
    }
    if (clock.now() < outageEndsAt || random.chance(odds.failed)) throw new Error('A simulated call failed.');
    if (random.chance(odds.refused)) throw new SummaryRefused('A simulated call was refused.');
    const text = await summarizer(request);
    // A model that ran over once tends to do so again, so some nodes use up all their tries.
    if (!random.chance(request.oversized.length > 0 ? 0.6 : odds.oversized)) return text;
    return text.padEnd(request.limitBytes + random.between(1, request.limitBytes), ' and so on');
  };
}
