import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { builtFile } from '../host/testing/built';
import { chatLog } from '../host/testing/chat-log';
import { createSandbox } from '../host/testing/sandbox';
import { fixtures as optChatFixtures } from '../importers/formats/optchat/testing/fixtures';
import { jsonLines } from '../testing/stores';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

// Each test starts up to ten processes in turn.
vi.setConfig({ testTimeout: 180_000 });

function machine(log = chatLog(`Deploy with ${TOKEN}`)) {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  sandbox.write('log.jsonl', log);
  const run = (line: string) =>
    spawnSync(process.execPath, [builtFile('memscope.js'), ...line.split(' ')], {
      env: sandbox.env,
      cwd: sandbox.home,
      encoding: 'utf8',
    });
  return { ...sandbox, run, read: (name: string) => readFileSync(join(sandbox.home, name), 'utf8') };
}

test('check gives an incident the verdict of its log, on a machine that never saw the log', () => {
  const common = { sessionId: 'session-x', version: '2.0.0', isSidechain: false };
  const emptySummary = jsonLines([
    {
      ...common,
      type: 'system',
      subtype: 'compact_boundary',
      uuid: 'b',
      parentUuid: null,
      logicalParentUuid: 'a1',
    },
    {
      ...common,
      type: 'user',
      uuid: 'c',
      parentUuid: 'b',
      isCompactSummary: true,
      message: { role: 'user', content: ' ' },
    },
    { ...common, type: 'user', uuid: 'd', parentUuid: 'c', message: { role: 'user', content: 'Go on.' } },
  ]);
  const here = machine(chatLog().replace(/session-\w+/g, 'session-x') + emptySummary);
  expect(here.run('export log.jsonl --compaction 2').stdout).toContain('session-x-step-2.memscope');
  expect([existsSync(here.store), readdirSync(here.env.TMPDIR)]).toEqual([false, []]);
  const there = machine('');
  there.write('got.memscope', here.read('session-x-step-2.memscope'));
  const [original, shared] = [here.run('check log.jsonl --json'), there.run('check got.memscope --json')];
  const rules = ({ stdout }) => JSON.parse(stdout).findings.map(({ rule, step }) => `${rule} at ${step}`);
  expect([shared.status, rules(shared)]).toEqual([1, rules(original)]);
});

test('secrets are masked unless --no-mask is given, and --preview writes nothing', () => {
  const { run, read, home } = machine();
  expect(run('export log.jsonl --preview').stdout).toMatch(/github +0 +\d +Deploy with \[masked github]/);
  expect(readdirSync(home)).toEqual(['log.jsonl']);
  expect(JSON.parse(run('export log.jsonl -o a.md --json').stdout)).toMatchObject({
    format: 'markdown',
    secretCount: 1,
  });
  expect(read('a.md')).not.toContain(TOKEN);
  expect(run('export log.jsonl -o a.md --no-mask --force').stdout).toContain('NOT masked');
  expect(read('a.md')).toContain(TOKEN);
});

test('a stored session can be written to stdout', () => {
  const { run } = machine();
  const [{ id }] = JSON.parse(run('import log.jsonl --json').stdout).sessions;
  expect(JSON.parse(run(`export --session ${id} --format json -o -`).stdout).steps).toHaveLength(2);
});

test('bad usage gets a reason, and replaces nothing', () => {
  const { run, read, write } = machine();
  write('taken.csv', 'mine');
  const log = read('log.jsonl');
  for (const [flags, reason] of [
    ['log.jsonl -o taken.csv', 'exists. --force replaces it'],
    ['log.jsonl -o log.jsonl --force', 'the log itself'],
    ['log.jsonl -o log.jsonl/inside.md', 'Cannot write'],
    ['log.jsonl -o no/such/folder.md', 'Cannot write'],
    ['log.jsonl --compaction 1', 'Step 1 is not a compaction. This session has none'],
    ['--format csv', 'Give a log'],
  ]) {
    expect(run(`export ${flags}`)).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
  }
  expect([read('taken.csv'), read('log.jsonl')]).toEqual(['mine', log]);
});

test("the export of one session of a folder does not replace another's log", () => {
  const { run, read, write } = machine();
  const other = chatLog('Another task');
  write('other.jsonl', other);
  const [{ id }] = JSON.parse(run('inspect log.jsonl --json').stdout).sessions;
  expect(run(`export . --session ${id} -o other.jsonl --force`).stderr).toContain('the log itself');
  expect(read('other.jsonl')).toBe(other);
});

test('no file of a log that is a folder is replaced', () => {
  const { run, read, write } = machine();
  const day = 'main/2026-01-05.jsonl';
  const messages = jsonLines(optChatFixtures[0].folder[day]);
  write(`chat/${day}`, messages);
  write('chat/tree/2026-01-05.jsonl', '');
  expect(run(`export chat -o chat/${day} --force`).stderr).toContain('the log itself');
  expect(read(`chat/${day}`)).toBe(messages);
});

test('a reader that has had enough is no error', async () => {
  const { env, home } = machine(chatLog('x '.repeat(500_000)));
  const child = spawn(process.execPath, [builtFile('memscope.js'), 'export', 'log.jsonl', '-o', '-'], {
    env,
    cwd: home,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await once(child, 'exit')).toEqual([0, null]);
});
