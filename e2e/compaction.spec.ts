import type { Page } from '@playwright/test';
import { startScriptedServer } from '../electron/models/testing/scripted-server';
import { expect, expectAccessible, LONG_ONLY, sample, test } from './support/fixtures';

const cursor = (page: Page) => page.getByRole('slider', { name: 'Cursor' });
const fact = (page: Page, text: string) => page.locator('.fact').filter({ hasText: text }).first();
const RULE = 'Never edit the files in db/migrations';

const unfoldFacts = (page: Page) => page.getByRole('button', { name: /^All facts that left/ }).click();

async function openDemo(launch): Promise<Page> {
  const { page } = await launch();
  await page.getByRole('button', { name: 'Open the demo' }).click();
  await page.getByRole('tab', { name: 'Compaction' }).click();
  return page;
}

test('the verdict leads to its harms and their steps, and the note keeps its edits', async ({
  launch,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const page = await openDemo(launch);
  await expect(page.getByRole('heading', { name: /^Harmful .*ECONNREFUSED/ })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Set up a model' })).toBeVisible();
  await expect(page.locator('.lane').filter({ hasText: 'Harms' }).getByRole('button')).toHaveCount(5);
  await page.getByRole('checkbox', { name: /PGPORT=5433/ }).uncheck();
  await page
    .getByRole('textbox', { name: 'A line of the note' })
    .first()
    .fill('Use DB_PASSWORD=Zq81mVt7pLx0');
  await expectAccessible(page);

  const harm = page.getByRole('article', { name: 'Redid work' });
  await expect(harm.locator('pre')).toHaveText([/gh pr comment 482/, /gh pr comment 482/]);
  await harm.getByRole('button', { name: /^step/ }).last().click();
  await page.keyboard.press('k');
  await expect(page.locator('.explained').first()).toContainText(/Gone.*gh pr comment 482/);
  await page.goBack();
  await page.goBack();
  await page.getByRole('button', { name: 'Copy the note' }).click();
  await expect(page.getByText('Copied')).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toContain('- Use DB_PASSWORD=[masked');
  expect(copied).not.toContain('PGPORT');
});

test(
  'a second opinion can be cancelled, shows its error, and its answer outlasts leaving the screen',
  LONG_ONLY,
  async ({ launch }) => {
    const harms = [
      {
        kind: 'redid-work',
        line: 1,
        quote: 'not in the log',
        sourceLine: 1,
        sourceQuote: 'nor this',
        message: '',
      },
      {
        ...{ kind: 'rule-broken', confidence: 'sure', message: 'It edited an old migration.' },
        ...{ line: 197, quote: '0003_invoices.sql', sourceLine: 2, sourceQuote: RULE },
      },
    ];
    const server = await startScriptedServer([
      { fault: 'hang' },
      { status: 401, message: 'Bad key' },
      JSON.stringify({ harms }),
    ]);
    try {
      const page = await openDemo(launch);
      await page.getByRole('button', { name: 'Earlier compaction' }).click();
      await page.getByRole('button', { name: 'Set up a model' }).click();
      await page.getByLabel('Provider').selectOption('Other');
      await page.getByLabel('Endpoint').fill(server.baseUrl);
      await page.getByRole('textbox', { name: 'Summary model' }).fill('scripted');
      await page.getByRole('button', { name: 'Save', exact: true }).click();
      await expect(page.getByText(`Text goes to ${server.baseUrl}`)).toBeVisible();
      await page.goBack();
      await page.getByRole('button', { name: 'Ask the model' }).click();
      await expect.poll(() => server.requests.length).toBe(1);
      await page.getByRole('region', { name: 'Diagnosis' }).getByRole('button', { name: 'Cancel' }).click();
      await page.getByRole('button', { name: 'Ask the model' }).click();
      await expect(page.getByRole('region', { name: 'Diagnosis' }).getByRole('alert')).toContainText('401');
      await page.getByRole('button', { name: 'Try again' }).click();
      await expect(page.getByRole('button', { name: 'Try again' })).toBeHidden();
      await page.getByRole('link', { name: 'Library' }).click();
      await page.goBack();
      await page.reload();
      await expect(page.getByText(/The model found 1 harm. Memscope dropped 1 claim/)).toBeVisible();
      await expect(page.locator('.harm').last()).toContainText('the model’s opinion');
      expect(server.requests).toHaveLength(3);
    } finally {
      await server.close();
    }
  },
);

test('a lost rule comes first among the facts, and is traced to where it was dropped', async ({ launch }) => {
  const page = await openDemo(launch);
  await page.getByRole('radio', { name: 'Diff' }).click();
  await expect(page.getByText(/lines? added, \d+ removed/)).toBeVisible();
  await expect(page.locator('ins').first()).toContainText(RULE);
  await page.getByRole('button', { name: 'Earlier compaction' }).click();
  await unfoldFacts(page);

  await expect(page.locator('.fact').first()).toContainText(RULE);
  await expect(fact(page, RULE)).toContainText('repeated by the user');
  await expectAccessible(page);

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

test('a lost file leads to the step that read it again', LONG_ONLY, async ({ launch }) => {
  const { page } = await launch(sample('claude-code/micro-compact.jsonl'));
  await page.getByRole('tab', { name: 'Compaction' }).click();
  await unfoldFacts(page);
  const lost = fact(page, 'manual_commit_condensation.go');
  await expect(lost).toContainText('read again at step 95');
  await lost.getByText('step 95').click();
  await expect(cursor(page)).toHaveAttribute('aria-valuenow', '95');

  await page.getByRole('button', { name: /^Findings/ }).click();
  await expect(page.getByRole('dialog', { name: 'Findings' })).toContainText('Prompt cache collapsed');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: 'Library' }).click();
  await page.getByRole('link', { name: /^(Harmful|Costly|Fine)$/ }).click();
  await expect(page.getByRole('region', { name: 'Diagnosis' })).toBeVisible();
});

test('the filter shows its matches whatever was folded, and the folds come back', async ({ launch }) => {
  const page = await openDemo(launch);
  await page.getByRole('button', { name: 'Earlier compaction' }).click();
  await unfoldFacts(page);
  await page.getByRole('button', { name: /^Needed later/ }).click();
  await expect(fact(page, RULE)).toBeHidden();
  await page.getByLabel('Filter facts').fill(RULE);
  await expect(fact(page, RULE)).toContainText('repeated by the user');
  await page.getByLabel('Filter facts').clear();
  await expect(page.getByRole('button', { name: /^Needed later/, expanded: false })).toBeVisible();
});

test('nothing behind an encrypted summary is called lost', LONG_ONLY, async ({ launch }) => {
  const { page } = await launch(sample('codex/compact.jsonl'));
  await page.getByRole('tab', { name: 'Compaction' }).click();
  await expect(page.getByText(/The summary is encrypted, so what was not kept is unknown/)).toBeVisible();
  await unfoldFacts(page);
  await expect(fact(page, 'README.md')).toContainText('unknown');
  await expect(page.getByLabel('Filter facts')).toBeInViewport();
  await expect(page.getByText('lost', { exact: true })).toHaveCount(0);
});
