import { expect, test } from 'vitest';
import { heirOf, listSessions } from './listing';

const session = (id, steps, parentId = null): any => ({
  id,
  steps,
  parentId,
  relation: parentId && 'subagent',
});
const sessions = [
  session('a', 5),
  session('b', null),
  session('c', 9),
  session('child', 1, 'a'),
  session('orphan', 2, 'gone'),
];
const list = (all, listing = {}) =>
  listSessions(all, {
    matches: null,
    sortValue: (s) => s.steps,
    descending: true,
    opened: new Set(),
    ...listing,
  }).map((row) => '>'.repeat(row.depth) + row.session.id);

test('what is not logged sorts last in both directions', () => {
  expect(list(sessions)).toEqual(['c', 'a', 'orphan', 'b']);
  expect(list(sessions, { descending: false })).toEqual(['orphan', 'a', 'c', 'b']);
});

test('a subagent shows under its parent once opened, or when it matches', () => {
  expect(list(sessions, { opened: new Set('a') })).toEqual(['c', 'a', '>child', 'orphan', 'b']);
  expect(list(sessions, { matches: (s) => s.id === 'child' })).toEqual(['a', '>child']);
});

test('sessions that name each other as parent are still listed', () => {
  expect(
    list([session('x', 1, 'y'), session('y', 2, 'x'), session('z', 0, 'z')], { matches: () => true }),
  ).toEqual(['y', '>x', 'z']);
});

test('a deleted row is succeeded by the next that is not its subagent, and the last by the one above', () => {
  const rows = listSessions(sessions, {
    matches: null,
    sortValue: (s) => s.steps,
    descending: true,
    opened: new Set('a'),
  });
  expect(rows.map((_, index) => heirOf(rows, index)?.id)).toEqual(['a', 'orphan', 'orphan', 'b', 'orphan']);
  expect(heirOf(rows.slice(0, 1), 0)).toBeUndefined();
});
