import { describe, expect, test } from 'vitest';
import { importRecords, windowLines } from '../../../testing/stores';
import { countsOf } from '../../testing/fixture';
import { history, trajectory } from './testing/fixtures';

describe('SWE-agent', () => {
  test('an observation that a logged request elides leaves the window', async () => {
    const query = history
      .slice(0, 5)
      .with(4, { role: 'user', content: 'Old environment output: (2 lines omitted)' });
    const { reader } = await importRecords([
      { history, trajectory: [trajectory[0], { ...trajectory[1], query }] },
    ]);
    expect(windowLines(reader)[5]).toBe('tool-result: Old environment output: (2 lines omitted)');
  });

  test('an action that the history lacks is a call, and no response', async () => {
    const imported = await importRecords([{ history: history.slice(0, 5), trajectory }]);
    expect(countsOf(imported)).toEqual([1, 1, 2, 2, 0, null]);
  });
});
