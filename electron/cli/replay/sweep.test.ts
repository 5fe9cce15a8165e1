import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { REPLAY_POLICIES } from '../../../shared/model/replay';
import { ENGINE_FAULTS } from '../../../shared/model/replay-engine';
import { parseSeeds, sweepReportSchema } from '../../../shared/model/replay-seeds';
import { builtFile } from '../../host/testing/built';
import { longChat } from '../../host/testing/long-chat';
import { createSandbox } from '../../host/testing/sandbox';
import { faultsOn } from '../../replay/swarm';
import { sized } from '../../testing/sizes';
import { tempFile } from '../../testing/stores';

function memscope(line: string) {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  const args = [builtFile('memscope.js'), ...line.replace(/^memscope /, '').split(' '), '--json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    env: sandbox.env,
    cwd: sandbox.home,
    encoding: 'utf8',
  });
  expect(readdirSync(sandbox.env.TMPDIR), stderr).toEqual([]);
  return { status, json: JSON.parse(stdout) };
}

const SEEDS = sized(5, 1000);
/** Short logs and small windows, so that each seed compacts many times. */
const SMALL =
  '--messages 120 --budget 6000 --chat-high 12000 --chat-low 6000 --compaction-high 6000 --compaction-low 3000';

test(`${SEEDS} seeds of our own policies hold every invariant under chaos`, { timeout: 900_000 }, () => {
  const { status, json } = memscope(`replay --synthetic --seeds 1-${SEEDS} --policy all --chaos ${SMALL}`);
  const { runs } = sweepReportSchema.parse(json);
  expect(runs).toEqual(json.runs);
  expect(runs.flatMap(({ violations }) => violations)).toEqual([]);
  expect(status).toBe(0);
  expect(runs.map(({ seed }) => seed)).toEqual(Array.from({ length: SEEDS }, (_, at) => at + 1));
  expect(new Set(runs.map(({ policy }) => policy))).toEqual(new Set(REPLAY_POLICIES));
  expect(runs.filter(({ inconclusive }) => inconclusive).length).toBeLessThanOrEqual(SEEDS / 20);

  const { command, batches, faultsOff } = runs.find(
    (run) => run.policy === 'hybrid' && run.faultsOff.length > 0,
  )!;
  const alone = memscope(command).json;
  expect(alone).toMatchObject({ batches, faultsOff });
  expect(faultsOff.filter((fault) => alone.engine.faults[fault] > 0)).toEqual([]);
});

test("a subject's sweep over a log file exits 1, and a seed's command gives its violation", () => {
  const log = tempFile(JSON.stringify(longChat(8)), 'chat.json');
  const subject = tempFile('export default (messages) => messages.slice(0, 1);', 'subject.mjs');
  const { status, json } = memscope(`replay ${log} --subject ${subject} --budget 2000 --seeds 7-8 --chaos`);
  expect([status, json.runs.map(({ seed }) => seed)]).toEqual([1, [7, 8]]);
  const { violations } = json.runs[1];
  expect(memscope(violations[0].command).json.violations).toEqual(violations);
});

test('a seed turns some faults off, and never all', () => {
  const mixes = Array.from({ length: 1000 }, (_, seed) => faultsOn(seed, ENGINE_FAULTS));
  expect(new Set(mixes.map(({ length }) => length))).toEqual(new Set([1, 2, 3, 4, 5, 6, 7]));
  const [first, second] = ['fails', 'empty'];
  const pairs = Array.from({ length: 40 }, (_, seed) => faultsOn(seed, [first, second]).join());
  expect(new Set(pairs)).toEqual(new Set([first, second, `${first},${second}`]));
});

test.each([
  ['5', 'as a range'],
  ['9-3', 'starts with the lower'],
  ['1-1,5', 'must be a whole number'],
  ['1-10,001', 'At most 10,000'],
])('the seeds %s are refused', (text, reason) => {
  expect(() => parseSeeds(text, false)).toThrow(reason);
});
