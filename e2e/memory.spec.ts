import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { startScriptedServer } from '../electron/models/testing/scripted-server';
import { expect, expectAccessible, LONG_ONLY, sample, test } from './support/fixtures';
import { jsonLines } from './support/made-up-logs';

const RULE = 'Never push to the release branch.';
const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const cursor = (page: Page) => page.getByRole('slider', { name: 'Cursor' });

async function chooseFromMemoryMenu(page: Page, name: string) {
  await button(page, 'Long-term memory').click();
  await page.getByRole('menuitem', { name }).click();
}

function memoryCall(id: string, content: string, result: object) {
  const call = { name: 'memory', arguments: JSON.stringify({ action: 'add', target: 'memory', content }) };
  return [
    { role: 'assistant', content: null, tool_calls: [{ id, type: 'function', function: call }] },
    { role: 'tool', tool_call_id: id, content: JSON.stringify(result) },
  ];
}

test("a flush and the agent's own memory calls share a lane, and notes can be edited", async ({
  launch,
  sandbox,
}) => {
  const log = jsonLines([
    { role: 'user', content: `Fix the build. ${RULE}` },
    ...memoryCall('a', 'The build needs Node 22.', { success: true }),
    ...memoryCall('b', 'One note too many.', { success: false, error: 'Memory is full' }),
    { role: 'assistant', content: 'Done.' },
  ]);
  const { page } = await launch(sandbox.write('log.jsonl', log));
  await chooseFromMemoryMenu(page, 'Save notes from this window');
  await expect(
    page.getByRole('button', { name: `Step 0: Added to USER.md (rule-based): ${RULE}` }),
  ).toBeVisible();
  await page
    .getByRole('button', { name: /^Step 3: memory tool: add in memory \(recorded\): Memory is full/ })
    .click();
  await page.keyboard.press('2');
  await expect(region(page, 'Inspector')).toContainText(/refused.*One note too many/);
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Memory', exact: true }).click();
  const profile = region(page, 'USER.md');
  await expect(profile).toContainText('33 of 1,375 characters');
  await profile.getByRole('button', { name: 'Edit' }).click();
  await page.getByLabel('Entry').fill('x'.repeat(1380));
  await expect(profile).toContainText('5 characters too many');
  await page.getByLabel('Entry').fill('Never push to main.');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(region(page, 'History').locator('del')).toHaveText(RULE);

  const notes = region(page, 'MEMORY.md');
  await notes
    .locator('input[type=file]')
    .setInputFiles(sandbox.write('MEMORY.md', 'Uses pnpm.\n§\n<b>Port</b> 8080.'));
  await expect(notes).toContainText('<b>Port</b> 8080.');
  await notes.getByRole('button', { name: 'Remove' }).first().click();
  await expect(notes).not.toContainText('Uses pnpm.');
  await button(page, 'Undo').click();
  await expect(notes).toContainText('Uses pnpm.');
  await expectAccessible(page);

  const theirs = sandbox.write('out/USER.md', 'Theirs.');
  await button(page, 'Export…').click();
  await page.getByLabel('Folder', { exact: true }).fill('~/out');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText(`${theirs} exists.`);
  await expectAccessible(page);
  await button(page, 'Replace').click();
  await expect.poll(() => readFileSync(theirs, 'utf8')).toBe('Never push to main.');
  await region(page, 'History').getByRole('link', { name: 'step 0' }).click();
  await expect(cursor(page)).toHaveAttribute('aria-valuenow', '0');
});

test('an offer to replace files ends when another folder is picked', async ({ launch, sandbox, door }) => {
  test.skip(door === 'desktop', 'The native dialog is played by the network');
  const { page, goto, call } = await launch();
  await call('memory.importNotes', { target: 'user', text: 'Ours.' });
  const answer = (name: string, value: unknown) =>
    page.route(`**/api/calls/${name}`, (route) => route.fulfill({ json: { ok: true, value } }));
  await answer('shell.info', { door: 'desktop', version: '0', storeFolder: sandbox.store });
  await answer('shell.pickPaths', [join(sandbox.home, 'other')]);
  await goto('#/memory');
  await page.reload();
  sandbox.write('out/USER.md', 'Theirs.');
  await button(page, 'Export…').click();
  await page.getByLabel('Folder', { exact: true }).fill(join(sandbox.home, 'out'));
  await page.keyboard.press('Enter');
  await expect(button(page, 'Replace')).toBeVisible();
  await button(page, 'Choose…').click();
  await expect(page.getByLabel('Folder', { exact: true })).toHaveValue(join(sandbox.home, 'other'));
  await expect(button(page, 'Replace')).toBeHidden();
});

test('an undo that no longer fits says so', async ({ launch }) => {
  const { page, goto, call } = await launch();
  const add = (content: string) => call('memory.editNote', { target: 'user', previous: null, content });
  await add(RULE);
  await goto('#/memory');
  await button(page, 'Remove').click();
  await expect(region(page, 'USER.md')).not.toContainText(RULE);
  await add('x'.repeat(1375));
  await button(page, 'Undo').click();
  await expect(page.locator('.toast').filter({ hasText: 'this would make it 1411' })).toBeVisible();
});

test(
  'a procedure learned from a real session is found, edited, compared and traced to its steps',
  LONG_ONLY,
  async ({ launch }) => {
    const { page, call } = await launch(sample('codex/compact.jsonl'));
    await expect.poll(async () => (await call('library.sessions'))[0]?.complete).toBe(true);
    await chooseFromMemoryMenu(page, 'Learn from this session');
    await expect(region(page, 'Segment 2')).toContainText('Rolling summary');
    await expect(region(page, 'Segment 0')).toContainText('procedure_create');
    await expectAccessible(page);
    await page.getByRole('link', { name: 'fix-git-add.json' }).click();
    await expect(region(page, 'Procedure')).toContainText('require_escalated');
    await expectAccessible(page);

    await page.keyboard.press('e');
    await page.getByLabel(/^Steps/).fill('Ask to leave the sandbox.');
    const { description, whenToUse, content } = await call('memory.procedure', {
      filename: 'fix-git-add.json',
    });
    const texts = { description, whenToUse, content: `${content}\nBy someone else.` };
    await call('memory.saveProcedure', { filename: 'fix-git-add.json', expectedVersion: 1, texts });
    await button(page, 'Save as version 2').click();
    await expect(page.getByRole('alert')).toContainText('is at version 2, not 1');
    await expectAccessible(page);
    await button(page, 'Save over version 2').click();
    await page.getByRole('radio', { name: 'Changes' }).click();
    await expect(page.locator('ins')).toHaveText('+ Ask to leave the sandbox.');
    await expect(page.locator('del')).toContainText('− By someone else.');
    await expectAccessible(page);

    await page.getByLabel('Search procedures').fill('kubernetes');
    await expect(page.getByText('No procedure matches')).toBeVisible();
    await page.getByLabel('Search procedures').fill('sandb');
    await page.getByRole('link', { name: 'steps 136–138' }).click();
    await expect(cursor(page)).toHaveAttribute('aria-valuenow', '136');
  },
);

test(
  'learning with a model can be cancelled, and resumes after a failure',
  LONG_ONLY,
  async ({ launch, sandbox }) => {
    const finish = (summary: string) => JSON.stringify({ summary, complete: true });
    const input = {
      filename: 'warm-cache.json',
      description: 'D',
      when_to_use: 'W',
      content: 'C',
      operation_key: 'k',
    };
    const server = await startScriptedServer([
      { toolCalls: [{ tool: 'procedure_create', input }] },
      finish('The cache was cold.'),
      { fault: 'hang' },
      { status: 500 },
      finish('The cache is warm.'),
    ]);
    try {
      const { page, goto, call } = await launch();
      const summary = { model: 'scripted', contextTokens: 8000, maxOutputTokens: 1000 };
      await call('models.setSettings', { settings: server.settings('openai', { summary }) });
      await goto('#/memory?tab=learning');
      const learnFrom = async (path: string) => {
        await button(page, 'Learn from…').click();
        await page.getByLabel('up to 20 MiB').fill(path);
        await expect(page.getByText(`sent to scripted at ${server.baseUrl}`)).toBeVisible();
        await page.keyboard.press('Enter');
      };
      await learnFrom(sandbox.write('image.png', Uint8Array.of(137, 80, 0, 0)));
      await expect(page.getByRole('alert')).toContainText('a binary file');
      await learnFrom(sandbox.write('long.log', 'one line of a long log\n'.repeat(900)));

      const panel = page.getByRole('tabpanel');
      await expect(region(page, 'Segment 0')).toContainText(/procedure_create.*The cache was cold/);
      await expect.poll(() => server.requests.length).toBe(3);
      await panel.getByRole('button', { name: 'Cancel' }).click();
      await expect(panel).toContainText(/stopped at segment 1.*cancelled/);
      await button(page, 'Resume').click();
      await expect(page.getByRole('alert')).toContainText('HTTP 500');
      await expectAccessible(page);
      await button(page, 'Resume').click();
      await expect(region(page, 'Segment 1')).toContainText('The cache is warm.');
      expect((await call('memory.procedures')).procedures).toMatchObject([{ version: 1, author: 'model' }]);
    } finally {
      await server.close();
    }
  },
);
