import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../testing/stores';
import { writeSession } from './session-recorder';
import { createSession } from './sessions';
import { Store } from './store';

function twoConnections() {
  const folder = tempFolder();
  const stores = [Store.open(folder), Store.open(folder)] as const;
  for (const store of stores) onTestFinished(() => store.close());
  createSession(stores[0], { id: 's', format: 'other', agent: 'Other', origin: 'imported' });
  writeSession(stores[0], 's', (writer) => writer.remember('a', 1));
  return stores;
}

const recalled = (store: Store) =>
  writeSession(store, 's', (writer) => ['a', 'b'].map((id) => writer.recall(id)));

test.each(['before', 'after'])(
  'ids that stay in memory forget a write that fails %s they are saved',
  (when) => {
    const [store] = twoConnections();
    const failIf = (now: string) => {
      if (now === when) throw new Error('Failed');
    };
    const write = () =>
      store.write(() => {
        writeSession(store, 's', (writer) => [writer.remember('b', 2), failIf('before')]);
        failIf('after');
      });
    expect(write).toThrow('Failed');
    expect(recalled(store)).toEqual([1, undefined]);
  },
);

test("ids that stay in memory include another connection's", () => {
  const [store, other] = twoConnections();
  writeSession(other, 's', (writer) => writer.remember('b', 2));
  expect(recalled(store)).toEqual([1, 2]);
});
