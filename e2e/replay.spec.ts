import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { longChat } from '../electron/host/testing/long-chat';
import { cutOffControls } from './support/cut-off';
import { expect, expectAccessible, LONG_ONLY, sample, test } from './support/fixtures';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const stepBox = (page: Page) => page.getByRole('textbox', { name: 'Step' });

async function openReplay(launch): Promise<Page> {
  const { page } = await launch();
  await page.getByRole('link', { name: 'Replay' }).click();
  return page;
}

async function jumpTo(page: Page, step: number) {
  await stepBox(page).fill(String(step));
  await stepBox(page).press('Enter');
}

test('5,000 messages play to the end, and any step can be revisited', LONG_ONLY, async ({ launch }) => {
  const page = await openReplay(launch);
  await expectAccessible(page);
  await button(page, 'Start replay').click();
  await page.getByLabel('Speed').selectOption('Full speed');
  await expect(stepBox(page)).toHaveValue('4999', { timeout: 30_000 });
  await expect(page.getByText('Passed', { exact: true })).toBeVisible();
  await expect(button(page, 'Play')).toBeVisible();
  await expect(page.getByRole('img', { name: 'holds' })).toHaveCount(8);

  await jumpTo(page, 1000);
  await expect(page.getByRole('listitem').filter({ hasText: 'within-high' })).toContainText('2,002');
  await page.keyboard.press(']');
  await expect(page.getByRole('table', { name: 'Merges, in order' })).toBeVisible();
  await expect(page.getByText('cached prefix broke here')).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('ArrowLeft');
  await expect(page.getByText('Nothing merged at this step.')).toBeVisible();

  await button(page, 'All replays').click();
  await page.getByRole('cell', { name: 'Passed' }).click();
  await expect(stepBox(page)).toHaveValue('0');
  await button(page, 'All replays').click();
  await button(page, 'Delete this replay').click();
  await button(page, 'Delete').click();
  await expect(page.getByText('No replays yet')).toBeVisible();
  await page.goBack();
  await expect(page.getByText('This replay has been deleted')).toBeVisible();
});

test('the form starts one run and keeps its settings, and a defect that never fired is no pass', async ({
  launch,
}) => {
  const page = await openReplay(launch);
  const messages = page.getByLabel('Messages', { exact: true });
  await messages.fill('1,5');
  await button(page, 'Start replay').click();
  await expect(page.getByRole('alert')).toContainText('must be a whole number');
  await messages.fill('15');
  await page.getByLabel('Plant a defect').selectOption('tiling');
  await button(page, 'Start replay').evaluate((start: HTMLElement) => [start.click(), start.click()]);
  await expect(page.getByText('Inconclusive')).toBeVisible({ timeout: 30_000 });
  await expect(page.getByText('never reached the defect')).toBeVisible();
  await button(page, 'All replays').click();
  await page.reload();
  await expect(button(page, 'Delete this replay')).toHaveCount(1);
  await expect(messages).toHaveValue('15');
  await expect(page.getByLabel('Plant a defect')).toHaveValue('tiling');
  for (const width of [1024, 900, 800]) {
    await page.setViewportSize({ width, height: 600 });
    expect(await cutOffControls(page)).toEqual([]);
  }
  await button(page, 'Reset').click();
  await expect(messages).toHaveValue('5000');
});

test('after a click the keys still drive the playback, and a leaf leads to its step', async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch(sandbox.write('chat.json', JSON.stringify(longChat(30))));
  await page.getByRole('tab', { name: 'Transcript' }).waitFor();
  await page.getByRole('link', { name: 'Replay' }).click();
  await page.getByLabel('Log').selectOption({ index: 1 });
  await button(page, 'Start replay').click();
  await expect(page.getByText('Passed', { exact: true })).toBeVisible({ timeout: 30_000 });
  await page.getByLabel('Speed').selectOption('1 a second');
  await page.getByLabel('Position').click();
  const middle = Number(await stepBox(page).inputValue());
  await button(page, 'Step back').click();
  await page.keyboard.press('ArrowLeft');
  await expect(stepBox(page)).toHaveValue(String(middle - 2));
  await page.keyboard.press('Space');
  await expect(button(page, 'Pause')).toBeVisible();

  await page.setViewportSize({ width: 800, height: 600 });
  expect(await cutOffControls(page)).toEqual([]);
  await page.keyboard.press('t');
  await page.getByLabel(/^Summary tree over [1-9]/).press('ArrowDown');
  await page.keyboard.press('ArrowRight');
  await button(page, 'Go to step 1').click();
  await expect(stepBox(page)).toHaveValue('1');
  expect(await cutOffControls(page)).toEqual([]);
  await button(page, 'Transcript').click();
  await expect(page).toHaveURL(/#\/session\/.*step=1/);
});

test('a rest says how long it has left', async ({ launch }) => {
  const page = await openReplay(launch);
  await page.getByLabel('Messages', { exact: true }).fill('60');
  await page.getByLabel('Policy').selectOption('truncate');
  await page.getByLabel('Budget in tokens').fill('6,000');
  await button(page, 'Start replay').click();
  await expect(page.getByText('Passed', { exact: true })).toBeVisible({ timeout: 30_000 });
  await jumpTo(page, 0);
  await page.keyboard.press(']');
  const left = page.getByText(/^\d+s left$/);
  const seconds = Number.parseInt(await left.innerText(), 10);
  await page.keyboard.press('ArrowRight');
  await expect(left).toHaveText(`${seconds - 20}s left`);
  await page.setViewportSize({ width: 800, height: 600 });
  expect(await cutOffControls(page)).toEqual([]);
});

test('the page still answers with the charts dragged as small as they go', async ({ launch }) => {
  const page = await openReplay(launch);
  await page.getByLabel('Messages', { exact: true }).fill('300');
  await button(page, 'Start replay').click();
  await page.getByLabel('Speed').selectOption('Full speed');
  await expect(stepBox(page)).toHaveValue('299', { timeout: 60_000 });
  await page.getByRole('separator', { name: 'Resize panes' }).first().press('Home');
  const tree = page.getByLabel('Summary tree', { exact: true });
  await expect.poll(() => tree.evaluate((canvas) => canvas.clientHeight)).toBeLessThan(26);
  await button(page, 'Step back').click();
  await expect(stepBox(page)).toHaveValue('298');
});

test('bad settings are explained, and play stops at a planted defect', async ({ launch }) => {
  const page = await openReplay(launch);
  await page.getByLabel('Messages', { exact: true }).fill('-3');
  await button(page, 'Start replay').click();
  await expect(page.getByRole('alert')).toContainText('number of messages must be a whole number');
  await page.getByLabel('Messages', { exact: true }).fill('2000');
  await page.getByLabel('Plant a defect').selectOption('batch-to-low');
  await button(page, 'Start replay').click();
  const alert = page.getByRole('alert');
  await expect(alert).toContainText(
    'memscope replay --synthetic --messages 2000 --seed 1 --break batch-to-low',
  );
  await expect(alert).toContainText(`batch-to-low broke at step ${await stepBox(page).inputValue()}.`);
  await expect(page.getByRole('img', { name: 'violated' })).toHaveCount(1);
  await expect(page.getByRole('radio', { name: 'Compaction view' })).toBeChecked();
  await expect(page.getByText('batch-to-low broke here')).toBeInViewport();
  await button(page, 'Step back').click();
  await expect(page.getByRole('img', { name: 'violated' })).toHaveCount(0);
});

test('the keyboard leads from a line of the view down to its message', async ({ launch }) => {
  const page = await openReplay(launch);
  await button(page, 'Start replay').click();
  await expect(page.getByText('Passed', { exact: true })).toBeVisible({ timeout: 30_000 });
  await jumpTo(page, 4000);
  await page.getByRole('radio', { name: 'Tree' }).click();
  const tree = page.getByLabel('Summary tree over 4,001 messages');
  await tree.press('ArrowDown');
  await expect(page.getByRole('heading', { name: 'Children' })).toBeVisible();
  await page.getByText(/^Context, \d+ lines?/).click();
  await expect(page.getByText(/^<chat>/)).toBeVisible();
  for (let level = 0; level < 12; level++) await tree.press('ArrowDown');
  await expect(page.getByRole('heading', { name: '0+1' })).toBeVisible();
  await expect(page.getByRole('heading', { name: 'Original message' })).toBeVisible();
  await page.getByLabel('Trace a phrase up the tree').fill('3999 »');
  await expect(page.getByText(/Said in message 3,999.*vanished at level \d/)).toBeVisible();
  await expectAccessible(page);
});

test("an OptChat store's Tree tab shows its own summaries and saved view", async ({ launch, sandbox }) => {
  const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
  sandbox.write(
    'chat/main/2026-01-05.jsonl',
    lines(
      ['Use port 8080.', 'Done.', 'Why?'].map((text, i) => ({ i, kind: i === 1 ? 'talk' : 'user', text })),
    ),
  );
  sandbox.write(
    'chat/tree/2026-01-05.jsonl',
    lines(
      [
        [0, 0],
        [0, 1],
        [1, 0],
      ].map(([l, i]) => ({ l, i, text: `Their summary ${l}.${i}` })),
    ),
  );
  sandbox.write('chat/view.json', '[[1,0]]');
  const { page } = await launch(join(sandbox.home, 'chat'));
  await page.getByRole('tab', { name: 'Tree' }).click();
  await expect(page.getByText('chat view, as saved: 2 lines over 3 messages')).toBeVisible();
  await page.getByLabel('Summary tree over 3 messages').press('ArrowDown');
  await expect(page.getByText('Their summary 1.0')).toBeVisible();
  await page.keyboard.press('Home');
  await expect(page.getByText('chat view, reconstructed: 1 line over 1 message')).toBeVisible();
});

test('an ordinary session is shown as summaries of summaries', LONG_ONLY, async ({ launch }) => {
  const { page } = await launch(sample('pi/two-compactions.jsonl'));
  await page.getByRole('tab', { name: 'Tree' }).click();
  await expect(page.getByRole('heading', { name: /^Replaced \d+ messages and 1 summary/ })).toBeVisible();
  await expectAccessible(page);
  const tree = page.getByLabel("Summaries over the session's messages");
  await tree.press('ArrowDown');
  await expect(page.getByRole('heading', { name: /^Replaced \d+ messages$/ })).toBeVisible();
  await tree.press('ArrowDown');
  await expect(page.getByRole('heading', { name: 'Message at step 0' })).toBeVisible();
});
