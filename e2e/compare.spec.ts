import { longChat } from '../electron/host/testing/long-chat';
import { expect, expectAccessible, sample, test } from './support/fixtures';

test('policies are compared at several budgets, and a bad budget is explained', async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch(sandbox.write('chat.json', JSON.stringify({ messages: longChat(20) })));
  await page.getByRole('tab', { name: 'Compare' }).click();
  const rows = page.getByRole('table', { name: 'Policies' }).getByRole('row');
  await expect(rows).toHaveCount(7, { timeout: 60_000 });
  await expect(page.getByText(/^Simulated: .*Try a smaller budget/)).toBeVisible();

  await page.getByLabel('Budgets').fill('lots');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('A budget must be');
  await page.getByLabel('tree', { exact: true }).uncheck();
  await page.getByLabel('Budgets').fill('4k, 8,000');
  await page.keyboard.press('Enter');
  await expect(rows).toHaveCount(10, { timeout: 60_000 });
  await rows.filter({ hasText: 'mask at 8k' }).click();
  await expect(page.getByRole('heading', { name: 'mask at 8k' })).toBeVisible();
  await expectAccessible(page);
});

test('a lost fact of a real log leads to the step that used it, and Back returns', async ({ launch }) => {
  const { page } = await launch(sample('pi/two-compactions.jsonl'));
  await page.getByRole('tab', { name: 'Compare' }).click();
  await expect(page.getByRole('row', { name: /^recorded/ })).toContainText('185k', { timeout: 60_000 });
  await page.getByRole('row', { name: /^truncate/ }).click();
  await page.getByRole('region', { name: 'Lost facts' }).getByRole('button').nth(1).click();
  await expect(page.getByRole('tab', { name: 'Transcript', selected: true })).toBeVisible();
  await page.goBack();
  await expect(page.getByRole('heading', { name: 'truncate at 200k' })).toBeVisible();
});
