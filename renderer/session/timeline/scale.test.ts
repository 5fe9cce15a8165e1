import { expect, test } from 'vitest';
import { buffered, fitted, zoomed } from './range';
import { createScale, withDetail } from './scale';

const bucket = (fromStep, toStep, fromTime = null, toTime = fromTime) => ({
  fromStep,
  toStep,
  fromTime,
  toTime,
  peak: { byKind: {}, unlogged: null, total: 0 },
  minTokens: 0,
  lastTokens: 0,
  recordedTokens: null,
  longestGapMs: 0,
});

test('fine buckets replace coarse ones with no gap or overlap', () => {
  const merged = withDetail([bucket(0, 7), bucket(8, 15), bucket(16, 19)], [bucket(6, 7), bucket(8, 9)]);
  expect(merged.map(({ fromStep, toStep }) => [fromStep, toStep])).toEqual([
    [0, 5],
    [6, 7],
    [8, 9],
    [10, 15],
    [16, 19],
  ]);
});

test('on the time axis a pause belongs to the step before it', () => {
  const scale = createScale('time', { from: 0, to: 1000 }, 100, [
    bucket(0, 0, 0),
    bucket(1, 1, 100),
    bucket(2, 2, 900),
  ]);
  expect([5, 50, 95].map(scale.stepAt)).toEqual([0, 1, 2]);
  expect(scale.xOfStep(2)).toBe(90);
});

test('a log without times places no time', () => {
  const scale = createScale('step', { from: 0, to: 4 }, 100, [bucket(0, 3)]);
  expect(scale.xOfTime(5)).toBeNull();
  expect([-10, 30, 500].map(scale.stepAt)).toEqual([0, 1, 3]);
});

test('zooming keeps the point under the pointer, and the view inside the session', () => {
  expect(zoomed({ from: 0, to: 100 }, 0.5, 0.2, 8)).toEqual({ from: 10, to: 60 });
  expect(fitted({ from: 80, to: 130 }, { from: 0, to: 100 })).toEqual({ from: 50, to: 100 });
});

test('a small pan asks for the same buckets again', () => {
  expect(buffered({ from: 1100, to: 2000 })).toEqual({ from: 512, to: 2560 });
  expect(buffered({ from: 1140, to: 2040 })).toEqual({ from: 512, to: 2560 });
});
