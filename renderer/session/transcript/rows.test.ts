import { expect, test } from 'vitest';
import { windowItems } from '../../../shared/model/window';
import { rowsOf } from './rows';

test('rows are the items of a window, in its order', () => {
  const entries = [
    { step: 9, block: 0 },
    { from: 3, to: 5 },
    { step: 6, stub: 'cleared' },
    { step: 9, block: 1 },
    { from: 10, to: 11 },
  ];
  const rows = rowsOf(entries);
  expect(Array.from({ length: rows.count }, (_, index) => rows.at(index))).toEqual([...windowItems(entries)]);
  expect([9, 4, 6, 11, 7].map(rows.indexOf)).toEqual([0, 2, 4, 7, -1]);
});
