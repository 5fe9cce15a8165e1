import { expect, test } from 'vitest';
import { groupByPlace, groupTitle } from './lane-groups';

const marks = Array.from({ length: 10_000 }, (_, step) => ({ step }));

test('every mark in view is in one group, and the groups fit the lane', () => {
  const groups = groupByPlace(marks, { fromStep: 1000, toStep: 4999, xOfStep: (step) => (step - 1000) / 10 });
  expect(groups).toHaveLength(100);
  expect(groups.flatMap(([, group]) => group)).toEqual(marks.slice(1000, 5000));
});

test('a title counts the marks that it leaves out', () => {
  const titleOf = (count: number) => groupTitle(marks.slice(0, count), ({ step }) => `${step}`);
  expect(titleOf(6)).toBe('0\n1\n2\n3\n4\n5');
  expect(titleOf(40)).toBe('0\n1\n2\n3\n4\n5\nand 34 more');
});
