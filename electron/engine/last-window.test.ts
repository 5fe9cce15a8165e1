import { expect, test } from 'vitest';
import { reply, rig, toolCall, toolResult, user } from './testing/rig';

test('a window that was read in a write which rolled back is not served again', () => {
  const { store, append, texts } = rig();
  append(user('first'));
  expect(texts()).toEqual(['first']);
  const rolledBack = () =>
    store.write(() => {
      append(reply('never committed'));
      texts();
      throw new Error('The disk is full.');
    });
  expect(rolledBack).toThrow('disk');
  append(reply('second'));
  expect(texts()).toEqual(['first', 'second']);
});

test('masking and its undo both show at once', async () => {
  const { engine, id, append, texts } = rig({ strategy: 'mask' });
  const output = 'x'.repeat(7000);
  append(user('go'), toolCall('a'), toolResult('a', output), reply('done'));
  expect(texts()[2]).toBe(output);
  await engine.compact(id);
  expect(texts()[2]).toContain('masked');
  engine.undo(id);
  expect(texts()[2]).toBe(output);
});
