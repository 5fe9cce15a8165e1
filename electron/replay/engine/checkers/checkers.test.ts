import { expect, test } from 'vitest';
import { invariantsOf } from '../../../../shared/model/replay';
import { Board } from '../../board';
import { CooldownChecker } from './cooldown-checker';
import { LockChecker } from './lock-checker';

/** The faults that no planted defect reaches first, as histories of `[second, event]`. */
const acquired = (holder: string, trigger = 'auto') => ({ type: 'lock-acquired', holder, pid: 1, trigger });
const released = (holder: string) => ({ type: 'lock-released', holder });
const committed = (holder: string, tokensAfter = 10) => ({
  type: 'compaction-committed',
  holder,
  tokensAfter,
});
const ineffective = (second: number) => [
  [second, acquired('a', 'manual')],
  [second, committed('a', 500)],
  [second, released('a')],
];

test.each<[string, any[]]>([
  [
    'committed without holding',
    [
      [0, acquired('a')],
      [301, committed('a')],
    ],
  ],
  [
    'released a lock that was not its own',
    [
      [0, acquired('a')],
      [1, released('b')],
    ],
  ],
  [
    'had replaced',
    [
      [0, acquired('a')],
      [301, acquired('b')],
      [302, committed('b')],
      [303, committed('a')],
    ],
  ],
  ['before the rest ended', [...ineffective(0), [59, acquired('b')]]],
  [
    'before the breaker allowed a probe',
    [...ineffective(0), ...ineffective(10), [309, acquired('b', 'overflow')]],
  ],
  ['started no cooldown', [[0, { type: 'compaction-failed', message: 'No route.' }]]],
  ['too early', [[0, { type: 'cooldown-started', reason: 'no-provider', until: 599_000 }]]],
])('a checker reports "%s", and only at the last event', (phrase, history) => {
  const board = new Board<any>(invariantsOf('summary'));
  const [locks, cooldowns] = [new LockChecker(board, () => null), new CooldownChecker(board)];
  for (const [second, data] of history) {
    expect(board.violations).toEqual([]);
    const event = { ...data, sessionId: 's', time: second * 1000 };
    locks.see(event);
    cooldowns.see(event, 100);
  }
  expect(board.violations.map(({ message }) => message).join()).toContain(phrase);
});
