import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { fewAtOnce } from './few-at-once';

test('a task waits until an earlier one has ended, well or badly', async () => {
  const inTurn = fewAtOnce(2);
  const started: ((outcome: unknown) => void)[] = [];
  const ends = Promise.allSettled(
    [1, 2, 3, 4].map(() => inTurn(() => new Promise((end) => started.push(end)))),
  );
  expect(started).toHaveLength(2);
  started[1](Promise.reject(new Error('No.')));
  await setImmediate();
  expect(started).toHaveLength(3);
  started[0]('a');
  await setImmediate();
  started[2]('c');
  started[3]('d');
  expect(await ends).toMatchObject([{ value: 'a' }, { status: 'rejected' }, { value: 'c' }, { value: 'd' }]);
});
