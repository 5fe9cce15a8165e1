import { expect, it, onTestFinished } from 'vitest';
import { chatLog } from '../host/testing/chat-log';
import { memscope } from '../host/testing/cli';
import { createSandbox } from '../host/testing/sandbox';
import { indexState } from '../store/search-index';
import { Store } from '../store/store';

function setUp() {
  const sandbox = createSandbox();
  onTestFinished(() => sandbox.remove());
  return { sandbox, run: (...args: string[]) => memscope(sandbox, ...args) };
}

it('searches what was just imported, with no app running', { timeout: 180_000 }, async () => {
  const { sandbox, run } = setUp();
  const logs = ['Rename src/billing.ts \u001b[2J --force', '修复 billing'].map((prompt, index) =>
    sandbox.write(`${index}.jsonl`, chatLog(prompt)),
  );
  const { sessions } = (await run('import', ...logs, '--json')).json;
  expect((await run('search', '修', '--json')).json).toMatchObject({
    hits: [
      {
        session: sessions[1].id,
        step: 0,
        line: 1,
        snippet: '修复 billing',
        time: '2026-01-05T10:00:00.000Z',
      },
    ],
    more: false,
  });
  const store = Store.open(sandbox.store);
  expect(indexState(store)).toEqual({ steps: 4, pendingSteps: 0 });
  store.close();

  const limited = (await run('search', 'billing', '--limit', '1', '--project', 'shop', '--json')).json;
  expect([limited.hits.length, limited.more]).toEqual([1, true]);
  expect((await run('search', '--', '--force')).stdout).toContain('src/billing.ts \\u001b[2J --force');
  expect(await run('search', 'billing', '--role', 'tool')).toMatchObject({
    code: 0,
    stdout: 'Nothing matches.\n',
  });
});

it('explains an empty store, and refuses bad input', { timeout: 180_000 }, async () => {
  const { run } = setUp();
  expect((await run('search', 'x')).stdout).toContain('memscope import');
  for (const [message, ...args] of [
    ['Give some text', ' '],
    ['at most 1000', 'x'.repeat(1001)],
    ['no session "gone"', 'x', '--session', 'gone'],
    ['Allowed choices', 'x', '--role', 'boss'],
  ])
    expect(await run('search', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
