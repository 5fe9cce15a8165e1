import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { eraseSession } from '../../store/erase-session';
import { givenBackTo, recordGivenBack } from '../../store/given-back';
import { pinsInForce } from '../../store/pins';
import { moveStepLinks } from '../../store/rederive/step-links';
import { deleteSessionAlone } from '../../store/sessions';
import { pi } from '../../testing/made-up-logs';
import { importRecords, tempFolder, tempStore } from '../../testing/stores';
import { callLocal } from '../local';
import { createLocalContext } from '../local-context';
import startEngine from '../services/engine.service';
import { memscope } from '../testing/cli';
import { createSandbox } from '../testing/sandbox';

async function setUp() {
  const [store, project] = [tempStore(), tempFolder()];
  mkdirSync(join(project, '.git'));
  const context = createLocalContext(store, { home: tempFolder(), platform: process.platform, env: {} });
  onTestFinished(() => context.close());
  const call = (name: any, input: any = {}): Promise<any> => callLocal(context, name, input);
  const [header, ...entries] = pi.log(pi.user('Press.'), pi.reply('Yes.'), pi.compaction('Pressing.', 'e1'));
  const read = (id: string, cwd: string) => importRecords([{ ...header, id, cwd }, ...entries], store);
  await read('one', project);
  await read('two', join(project, 'src'));
  await read('elsewhere', `${project}-2`);
  await call('pins.add', { text: 'For one.', scope: 'session', sessionId: 'one' });
  await call('pins.add', { text: 'Quoted.', scope: 'project', sessionId: 'one', step: 1 });
  await call('pins.add', { text: 'Typed.', scope: 'project', sessionId: 'one' });
  recordGivenBack(store, { sessionId: 'one', compactionStep: 2, text: 'A note.', time: 1 });
  const inForce = (sessionId: string) => pinsInForce(store, { sessionId });
  return { store, context, project, call, read, inForce };
}

test("a session has its own pins and its project's, in its note and in a fork", async () => {
  const { context, call, inForce } = await setUp();
  await call('pins.add', { text: ' Typed. ', scope: 'project', sessionId: 'two' });
  expect((await call('pins.list')).pins).toHaveLength(3);
  expect(['one', 'two', 'elsewhere'].map(inForce)).toEqual([
    ['For one.', 'Quoted.', 'Typed.'],
    ['Quoted.', 'Typed.'],
    [],
  ]);
  expect((await call('loss.note', { id: 'two' })).text).toContain('Pinned by the user:\n- Quoted.\n- Typed.');
  const id = (await context.service(startEngine).engine()).fork('one', 1);
  expect(inForce(id).sort()).toEqual(inForce('one'));
  await expect(call('pins.add', { text: 'x'.repeat(2001), scope: 'session', sessionId: id })).rejects.toThrow(
    'at most 2000',
  );
});

test('pins and given notes outlast an import that starts over, and follow their steps', async () => {
  const { store, project, call, read, inForce } = await setUp();
  deleteSessionAlone(store, 'one');
  await read('one', project);
  expect(inForce('one')).toHaveLength(3);
  expect(await call('session.givenBack', { id: 'one', step: 2 })).toEqual([
    { compactionStep: 2, afterStep: 2, text: 'A note.' },
  ]);
  expect((await call('loss.marks', { id: 'one', fromStep: 0, toStep: 9 })).given).toEqual([
    { step: 2, items: 1 },
  ]);
  expect((await call('loss.report', { id: 'one' })).compactions[0]).not.toHaveProperty('given');
  moveStepLinks(store, 'one', [[1, 5]]);
  expect((await call('pins.list')).pins.map(({ step }) => step)).toEqual([null, 6, null]);
  expect(givenBackTo(store, 'one')[0].afterStep).toBe(7);
});

test("a delete takes the session's pins and what it was given, and a project's pins only if asked", async () => {
  const { store, call } = await setUp();
  eraseSession(store, 'one', []);
  expect(givenBackTo(store, 'one')).toEqual([]);
  const { pins } = await call('pins.list');
  expect(pins.map(({ project }) => project !== null)).toEqual([true, true]);
  expect((await call('library.planDeletion', { id: 'one' })).derived.pins).toHaveLength(1);
  eraseSession(store, 'one', ['pins']);
  expect((await call('pins.list')).pins).toMatchObject([{ text: 'Typed.' }]);
});

test('the command pins for the working folder, lists and removes', async () => {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  const { json } = await memscope(sandbox, 'pin', 'add', 'Use', 'pnpm.', '--json');
  expect(json).toMatchObject({ text: 'Use pnpm.', project: sandbox.home });
  expect((await memscope(sandbox, 'pin', 'list')).stdout).toMatch(/1 .*home +Use pnpm\./);
  expect((await memscope(sandbox, 'pin', 'remove', '1')).code).toBe(0);
  expect(await memscope(sandbox, 'pin', 'remove', '1')).toMatchObject({
    code: 2,
    stderr: 'memscope: There is no pin 1.\n',
  });
});
