import { expect, test } from 'vitest';
import { SessionStamps } from './session-stamps';

test('only a session that is new, changed or gone is fetched again', async () => {
  const store = new Map(Object.entries({ a: '1', b: '1', c: '1' }));
  const stamps = new SessionStamps(async (id) => store.get(id) ?? Promise.reject(new Error('gone')));
  expect([...(await stamps.changedAmong(['a', 'a', 'b', 'c']))]).toEqual(['a', 'b', 'c']);
  store.set('b', '2').delete('c');
  expect([...(await stamps.changedAmong(['a', 'b', 'c']))]).toEqual(['b', 'c']);
});
