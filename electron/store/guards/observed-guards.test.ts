import { expect, onTestFinished, test } from 'vitest';
import { GUARD_EVENT_TYPES } from '../../../shared/model/guards';
import { SessionReader } from '../session-reader';
import { writeSession } from '../session-recorder';
import { createSession } from '../sessions';
import { Store } from '../store';
import { GuardRows } from './guard-rows';

function watched() {
  const store = Store.temporary();
  onTestFinished(() => store.close());
  createSession(store, { id: 's', format: 'other', agent: 'Other', origin: 'imported' });
  return {
    look: (guards, time) => writeSession(store, 's', (writer) => writer.observeGuards(guards, { time })),
    state: () => new GuardRows(store, 's').read(),
    events: () => new SessionReader(store, 's').events(GUARD_EVENT_TYPES).map((e) => `${e.time} ${e.type}`),
  };
}

const lock = (holder, acquiredAt, expiresAt) => ({ holder, pid: 7, host: null, acquiredAt, expiresAt });

test('successive looks at a lock become its history', () => {
  const { look, events, state } = watched();
  look({ lock: lock('a', 10, 310) }, 20);
  look({ lock: lock('a', 10, 310) }, 30);
  look({ lock: lock('a', 10, 370) }, 70);
  look({ lock: lock('b', 400, 700) }, 410);
  expect(state().lock).toEqual(lock('b', 400, 700));
  look({ lock: null }, 500);
  expect(events()).toEqual([
    '10 lock-acquired',
    '70 lock-renewed',
    '400 lock-reclaimed',
    '400 lock-acquired',
    '500 lock-released',
  ]);
});

test('a guard that a look leaves out stays as it was', () => {
  const { look, events, state } = watched();
  const cooldown = { until: 900, reason: 'HTTP 429', strikes: null };
  const breaker = { tripped: true, ineffective: 2, fallbacks: 0, probeAt: null };
  look({ cooldown, breaker }, 1);
  look({ lock: null }, 2);
  expect(state()).toMatchObject({ cooldown, breaker });
  look({ cooldown: null, breaker: { ...breaker, tripped: false, ineffective: 0 } }, 3);
  expect(events()).toEqual([
    '1 cooldown-started',
    '1 breaker-tripped',
    '3 cooldown-cleared',
    '3 breaker-reset',
  ]);
});
