import { execFile, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { compareReportSchema } from '../../../shared/model/compare';
import { DEFAULT_MIX } from '../../../shared/model/replay';
import { commandLine, memscope } from '../../host/testing/cli';
import { createSandbox } from '../../host/testing/sandbox';
import { SubjectProcess } from '../../replay/subject/subject-process';
import { syntheticChat } from '../../replay/subject/synthetic-chat';
import { systemProcesses } from '../../support/processes';

const example = (name: string) => fileURLToPath(new URL(`../../../docs/examples/${name}`, import.meta.url));
const hasPython = spawnSync('python3', ['--version']).status === 0;
const hasShell = process.platform !== 'win32';
const SHORT = ['replay', '--synthetic', '--messages', '150', '--budget', '8000', '--json'];
const DROP_OLDEST = `export default async (messages, { budgetTokens, countTokens, summarize }) => {
  console.log('This is no answer.');
  const dropped = [];
  while (countTokens(messages) > budgetTokens / 2) dropped.push(messages.shift());
  return [{ role: 'user', content: await summarize(dropped) }, ...messages];
};`;

function setUp() {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  return sandbox;
}

test.skipIf(!hasShell)(
  'a module breaks, and the printed command does the same with the shrunk log',
  async () => {
    const sandbox = setUp();
    const { code, json } = await memscope(
      sandbox,
      ...SHORT,
      '--subject',
      sandbox.write('my own.mjs', DROP_OLDEST),
    );
    expect([code, json.violations[0].invariant]).toEqual([1, 'no-orphan-result']);
    expect(JSON.parse(readFileSync(json.shrunk.file, 'utf8'))).toHaveLength(json.shrunk.messages);
    const [node, [program]] = commandLine(sandbox, []);
    const script = json.shrunk.command.replace('memscope', '"$0" "$1"');
    const again = await promisify(execFile)('sh', ['-c', script, node, program!], {
      env: sandbox.env,
      cwd: sandbox.home,
    }).catch((error) => error);
    expect(again.stdout).toContain(`no-orphan-result broke at step ${json.shrunk.messages - 1}`);
    expect(again.stdout).toMatch(/^Before .*^After .*^> +tool/ms);
  },
);

test.each([
  [
    'throws',
    'export default () => { console.log("so far"); throw new Error("boom"); };',
    1,
    /threw: boom.*so far/,
  ],
  ['answers with an object', 'export default (messages) => ({ messages });', 1, /not an array of messages/],
  ['is no function', 'export const compact = 1;', 2, /default export is not a function/],
])('a module that %s is told so', async (_, source, code, said) => {
  const sandbox = setUp();
  const run = await memscope(
    sandbox,
    ...SHORT,
    '--messages',
    '30',
    '--budget',
    '1000',
    '--subject',
    sandbox.write('s.mjs', source),
  );
  expect(run.code).toBe(code);
  expect(run.stderr + JSON.stringify(run.json?.violations)).toMatch(said);
});

function asker(command: string) {
  const subject = new SubjectProcess({ command }, new AbortController().signal);
  onTestFinished(() => subject.stop());
  const question = {
    messages: [{ role: 'user' }],
    budgetTokens: 9,
    summarizer: 'stub',
    summarizerFault: null,
  } as const;
  return (timeoutSeconds = 30) => subject.ask({ ...question, timeoutSeconds });
}

test.skipIf(!hasShell)("a program's exit, hang and malformed answer come back with its output", async () => {
  expect(await asker('echo oops >&2; exit 3')()).toMatchObject({ failed: { kind: 'exit', output: 'oops' } });
  expect(await asker('yes')()).toMatchObject({ failed: { kind: 'malformed' } });
  expect(await asker(`read -r _; echo '{"messages": [7]}'`)()).toMatchObject({
    failed: { message: expect.stringContaining('Item 0') },
  });
  await expect(asker('no-such-program-here')()).rejects.toThrow('cannot be run');

  const { failed }: any = await asker('sleep 60 & echo $! >&2; wait')(1);
  expect(failed).toMatchObject({ kind: 'hang', output: expect.stringMatching(/^\d+$/) });
  const { self, liveness } = systemProcesses();
  await expect.poll(() => liveness({ ...self, pid: Number(failed.output) })).toBe('dead');
});

test.skipIf(!hasShell)('a program may answer one line and end', async () => {
  const ask = asker('head -n 1');
  expect([await ask(), await ask(), await ask()]).toEqual(
    Array(3).fill({ messages: [{ role: 'user' }], summaries: 0 }),
  );
});

test.skipIf(!hasPython)('the examples get a row each in one table over a folder', async () => {
  const sandbox = setUp();
  for (const seed of [1, 2]) {
    const log = Array.from(
      syntheticChat(120, seed, { ...DEFAULT_MIX, dump: 0, user: 20 }, 2000),
      ({ message }) => message,
    );
    sandbox.write(`logs/${seed}.json`, JSON.stringify(log));
  }
  const { code, json } = await memscope(
    sandbox,
    ...['compare', 'logs', '--budget', '20000', '--policy', 'truncate', '--json'],
    ...['--subject', example('ai-sdk-subject.mjs'), '--subject', example('langchain-subject.mjs')],
    ...['--subject-command', `python3 "${example('subject.py')}"`],
  );
  expect([code, json.sessions.length]).toEqual([0, 2]);
  expect(compareReportSchema.parse(json)).toEqual(json);
  for (const [at, row] of json.policies.slice(2).entries()) {
    const [first, second] = json.sessions.map(({ policies }) => policies[at + 2]);
    expect(row).toMatchObject({ violations: [], inputTokens: first.inputTokens + second.inputTokens });
    expect(row.compactions).toBeGreaterThan(0);
    expect(row.peakTokens).toBeLessThan(json.policies[0].peakTokens);
  }
  expect(json.policies).toHaveLength(5);
});
