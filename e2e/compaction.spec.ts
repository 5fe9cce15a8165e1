import type { Page } from '@playwright/test';
import { expect, expectAccessible, sample, test } from './support/fixtures';

const cursor = (page: Page) => page.getByRole('slider', { name: 'Cursor' });
const fact = (page: Page, text: string) => page.locator('.fact').filter({ hasText: text }).first();
const RULE = 'Never edit the files in db/migrations';

async function openDemo(launch): Promise<Page> {
  const { page } = await launch();
  await page.getByRole('button', { name: 'Open the demo' }).click();
  await page.getByRole('tab', { name: 'Compaction' }).click();
  return page;
}

test('a lost rule comes first, goes into the restore note, and is traced to where it was dropped', async ({
  launch,
}) => {
  const page = await openDemo(launch);
  await page.getByRole('radio', { name: 'Diff' }).click();
  await expect(page.getByText(/lines? added, \d+ removed/)).toBeVisible();
  await expect(page.locator('ins').first()).toContainText(RULE);
  await page.getByRole('button', { name: 'Earlier compaction' }).click();

  await expect(page.locator('.fact').first()).toContainText(RULE);
  await expect(fact(page, RULE)).toContainText('repeated by the user');
  await expectAccessible(page);
  await page.getByRole('button', { name: /^Restore note/ }).click();
  await expect(page.getByRole('textbox', { name: 'The note' })).toHaveValue(new RegExp(RULE));
  await page.keyboard.press('Escape');

  const compactionStep = (await page.getByText(/^step \d+, line/).textContent())!.match(/\d+/)![0];
  await fact(page, RULE).getByRole('button', { name: 'Trace on the timeline' }).click();
  await page
    .getByRole('searchbox', { name: 'Trace a phrase', exact: true })
    .fill('already run in production');
  await expect(page.locator('.trace-status')).toContainText(/first at step \d+\. Dropped at step \d+/);
  await page.keyboard.press('Enter');
  await page.keyboard.press('Home');
  await page.locator('.trace-status').getByRole('button').last().click();
  await expect(cursor(page)).toHaveAttribute('aria-valuenow', compactionStep);
  await page.getByRole('searchbox', { name: 'Trace a phrase', exact: true }).fill('no such words');
  await expect(page.getByText('The phrase does not occur in this session.')).toBeVisible();
});

test('a lost file leads to the step that read it again', async ({ launch }) => {
  const { page } = await launch(sample('claude-code/micro-compact.jsonl'));
  await page.getByRole('tab', { name: 'Compaction' }).click();
  const lost = fact(page, 'manual_commit_condensation.go');
  await expect(lost).toContainText('read again at step 95');
  await lost.getByText('step 95').click();
  await expect(cursor(page)).toHaveAttribute('aria-valuenow', '95');

  await page.getByRole('button', { name: /^Findings/ }).click();
  await expect(page.getByRole('dialog', { name: 'Findings' })).toContainText('Prompt cache collapsed');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: 'Library' }).click();
  await expect(page.getByText('2 needed again')).toBeVisible();
});

test('the filter shows its matches whatever was folded, and the folds come back', async ({ launch }) => {
  const page = await openDemo(launch);
  await page.getByRole('button', { name: 'Earlier compaction' }).click();
  await page.getByRole('button', { name: /^Needed later/ }).click();
  await expect(fact(page, RULE)).toBeHidden();
  await page.getByLabel('Filter facts').fill(RULE);
  await expect(fact(page, RULE)).toContainText('repeated by the user');
  await page.getByLabel('Filter facts').clear();
  await expect(page.getByRole('button', { name: /^Needed later/, expanded: false })).toBeVisible();
});

test('nothing behind an encrypted summary is called lost', async ({ launch }) => {
  const { page } = await launch(sample('codex/compact.jsonl'));
  await page.getByRole('tab', { name: 'Compaction' }).click();
  await expect(page.getByText(/The summary is encrypted, so what was not kept is unknown/)).toBeVisible();
  await expect(fact(page, 'README.md')).toContainText('unknown');
  await expect(page.getByText('lost', { exact: true })).toHaveCount(0);
});
