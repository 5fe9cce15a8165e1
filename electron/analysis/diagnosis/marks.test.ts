import { expect, test } from 'vitest';
import type { Harm } from '../../../shared/model/diagnosis';
import { marksWithin } from './marks';

const losses = Array.from({ length: 10_000 }, (_, at) => ({
  verdict: at === 5003 ? ('harmful' as const) : ('fine' as const),
  harms: [{ step: at * 10, kind: 'redid-work', confidence: at === 5003 ? 'sure' : 'likely' } as Harm],
}));

test('a crowded lane is thinned, and the gravest harm keeps its place', () => {
  const { harmful, harms, given } = marksWithin(losses, 0, 99_999);
  expect([harmful, harms?.length, harms?.[0].step, given]).toEqual([1, 400, 50_030, null]);
});

test('a short stretch has all of its marks, and an empty one keeps its lane', () => {
  expect(marksWithin(losses, 10, 30).harms?.map(({ step }) => step)).toEqual([10, 20, 30]);
  expect(marksWithin(losses, 1, 9)).toEqual({ harmful: 1, harms: [], given: null });
});
