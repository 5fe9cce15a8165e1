import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { outbox } from './outbox';

test('an export is handed out once, and one that was never written is not found', () => {
  const box = outbox();
  onTestFinished(() => box.close?.());
  box.add(() => ({ id: 'failed' }));
  box.add((path) => {
    writeFileSync(path, 'abc');
    return { id: 'done' };
  });
  expect(box.take('done', 0)).toEqual({ base64: 'YWJj', done: true });
  for (const id of ['done', 'failed'])
    expect(() => box.take(id, 0)).toThrow(expect.objectContaining({ kind: 'not-found' }));
});
