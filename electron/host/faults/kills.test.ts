import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect, onTestFailed, onTestFinished, test } from 'vitest';
import { buildScript } from '../../../scripts/bundle.js';
import { Store } from '../../store/store';
import { seededRandom } from '../../support/random';
import { sized } from '../../testing/sizes';
import { tempFolder } from '../../testing/stores';
import { callLocal } from '../local';
import { createLocalContext } from '../local-context';
import { createSandbox } from '../testing/sandbox';
import { hooked } from './testing/hooked';
import { type Ack, databaseFaults, type Place } from './testing/workload';
import { WORKLOADS } from './testing/workloads';

const KILLS_EACH = sized(2, 40);
const NEVER = 0;
const SEED = Number(process.env.MEMSCOPE_KILL_SEED ?? 1);

interface Task {
  name: string;
  inputs: string;
  folder: string;
  acks: Ack[];
}

const sandbox = createSandbox();
let script: string;
let spare: ReturnType<typeof startVictim>;

beforeAll(async () => {
  script = await buildScript('electron/host/faults/testing/victim.ts', sandbox.home);
  spare = startVictim();
});

afterAll(async () => {
  spare.child.kill('SIGKILL');
  await spare.closed;
  sandbox.remove();
});

function startVictim() {
  const { env } = hooked(sandbox, 'kill-point');
  const child = spawn(process.execPath, [script], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  return { child, closed: once(child, 'close') };
}

/**
 * Lets one process work on a task until it dies at a counted point. If it gets to the end instead, `points`
 * tells how many it passed. The next process loads meanwhile.
 */
async function work(task: Task, killAt: number) {
  const { child, closed } = spare;
  spare = startVictim();
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdin.end(JSON.stringify({ ...task, killAt }));
  let points: number | null = null;
  for await (const line of createInterface(child.stdout)) {
    const message = JSON.parse(line);
    if (message.ack) task.acks.push(message.ack);
    points = message.points ?? points;
  }
  const [code, signal] = await closed;
  expect(signal ?? code).toBeOneOf(['SIGKILL', 0]);
  return { pid: child.pid!, points };
}

async function inspect<Result>(task: Task, look: (place: Place) => Promise<Result>) {
  const store = Store.open(task.folder);
  const context = createLocalContext(store, { home: task.inputs, platform: process.platform, env: {} });
  try {
    return await look({
      ...task,
      context,
      call: (name: any, input: any = {}) => callLocal(context, name, input),
    });
  } finally {
    await context.close();
    store.close();
  }
}

test.each(Object.keys(WORKLOADS))(
  `${KILLS_EACH} kills in the middle of the work lose nothing, and it ends as if there were none: %s`,
  { timeout: 600_000 },
  async (name) => {
    const workload = WORKLOADS[name];
    const random = seededRandom(SEED);
    const inputs = tempFolder();
    workload.prepare?.(inputs);
    const newTask = (): Task => ({ name, inputs, folder: tempFolder(), acks: [] });
    const undisturbed = newTask();
    const allPoints = (await work(undisturbed, NEVER)).points!;
    const expected = await inspect(undisturbed, workload.outcome);

    let task = newTask();
    let killedAt: number[] = [];
    onTestFailed(() =>
      console.error(`MEMSCOPE_KILL_SEED=${SEED} killed "${name}" at the points ${killedAt}.`),
    );
    let [midWork, tries] = [0, 0];
    for (;;) {
      expect(tries++, 'Too few kills land in the middle of the work').toBeLessThan(10 * KILLS_EACH);
      const isLast = midWork === KILLS_EACH;
      // Within half of the work, so that most stores are struck several times.
      killedAt.push(isLast ? NEVER : random.between(1, Math.ceil(allPoints / 2)));
      const { pid, points } = await work(task, killedAt.at(-1)!);
      const isFinished = points !== null;
      expect(databaseFaults(task.folder)).toEqual([]);
      await inspect(task, async (place) => {
        await workload.check(place);
        if (isFinished) expect(await workload.outcome(place)).toEqual(expected);
        else if (await workload.wasMidWork(place, pid)) midWork++;
      });
      if (isLast) break;
      if (!isFinished) continue;
      rmSync(task.folder, { recursive: true });
      [task, killedAt] = [newTask(), []];
    }
  },
);
