import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { buildScript } from '../../../scripts/bundle.js';
import { Store } from '../../store/store';
import { seededRandom } from '../../support/random';
import { tempFolder } from '../../testing/stores';
import { callLocal } from '../local';
import { createLocalContext } from '../local-context';
import { createSandbox } from '../testing/sandbox';
import { type Ack, databaseFaults, type Place } from './testing/workload';
import { WORKLOADS } from './testing/workloads';

const KILLS_EACH = 40;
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
  const child = spawn(process.execPath, [script], { env: sandbox.env, stdio: ['pipe', 'pipe', 'inherit'] });
  return { child, closed: once(child, 'close') };
}

/** Lets one process work on a task, and kills it that long after it has begun. The next one loads meanwhile. */
async function work(task: Task, killAfterMs?: number) {
  const { child, closed } = spare;
  spare = startVictim();
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdin.end(JSON.stringify(task));
  let [begunAt, workMs, timer] = [0, null as number | null, undefined as NodeJS.Timeout | undefined];
  for await (const line of createInterface(child.stdout)) {
    const { ack, begun, finished } = JSON.parse(line);
    if (ack) task.acks.push(ack);
    if (finished) workMs = performance.now() - begunAt;
    if (begun) begunAt = performance.now();
    if (begun && killAfterMs !== undefined) timer = setTimeout(() => child.kill('SIGKILL'), killAfterMs);
  }
  const [code, signal] = await closed;
  clearTimeout(timer);
  expect(signal ?? code).toBeOneOf(['SIGKILL', 0]);
  return { pid: child.pid!, workMs };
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
    // The span follows the machine's speed, so that kills land all over the work however busy it is.
    let spanMs = (await work(undisturbed)).workMs! / 2;
    const expected = await inspect(undisturbed, workload.outcome);

    let task = newTask();
    let [midWork, tries] = [0, 0];
    for (;;) {
      expect(tries++, 'Too few kills land in the middle of the work').toBeLessThan(10 * KILLS_EACH);
      const isLast = midWork === KILLS_EACH;
      const { pid, workMs } = await work(task, isLast ? undefined : random.fraction() * spanMs);
      expect(databaseFaults(task.folder)).toEqual([]);
      await inspect(task, async (place) => {
        await workload.check(place);
        if (workMs !== null) expect(await workload.outcome(place)).toEqual(expected);
        else if (await workload.wasMidWork(place, pid)) midWork++;
      });
      if (isLast) break;
      spanMs *= workMs === null ? 1.05 : 0.75;
      if (workMs === null) continue;
      rmSync(task.folder, { recursive: true });
      task = newTask();
    }
  },
);
