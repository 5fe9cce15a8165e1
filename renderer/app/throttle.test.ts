import { afterEach, expect, test, vi } from 'vitest';
import { throttled } from './throttle';

afterEach(() => vi.useRealTimers());

test('a stream of requests runs at its start, once in each pause, and after its last', () => {
  vi.useFakeTimers();
  const start = performance.now();
  const runs: number[] = [];
  const ask = throttled(() => runs.push(performance.now() - start));
  for (let request = 0; request < 25; request++) {
    ask(1000);
    vi.advanceTimersByTime(100);
  }
  vi.runAllTimers();
  expect(runs).toEqual([0, 1000, 2000, 3000]);
});
