import type { Page } from '@playwright/test';
import { expect, expectAccessible, LONG_ONLY, sample, test } from './support/fixtures';
import { chatLog, jsonLines, toolLog } from './support/made-up-logs';

const cursor = (page: Page) => page.getByRole('slider', { name: 'Cursor' });
const row = (page: Page, step: number) => page.locator(`article[aria-label^="Step ${step},"]`);
const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const expectStep = (page: Page, step: number) =>
  expect(cursor(page)).toHaveAttribute('aria-valuenow', String(step));

async function goToStep(page: Page, step: number) {
  await page.getByRole('textbox', { name: 'Step', exact: true }).fill(String(step));
  await page.keyboard.press('Enter');
}

async function visibleSteps(page: Page) {
  const [from, to] = (await cursor(page).getAttribute('aria-description'))!.match(/\d+/g)!.map(Number);
  return { from: from!, span: to! - from! };
}

test(
  'a real session can be read as the model had it, on both sides of a compaction',
  LONG_ONLY,
  async ({ launch }) => {
    const { page, call } = await launch(sample('pi/two-compactions.jsonl'));
    await expect.poll(async () => (await call('library.sessions'))[0]?.complete).toBe(true);
    const [{ id, steps }] = await call('library.sessions');
    const { step } = (await call('session.overview', { id })).compactions[0];
    await expectStep(page, steps - 1);
    await expect(row(page, steps - 1)).toBeInViewport();

    await page.keyboard.press('Home');
    await page.keyboard.press(']');
    await expectStep(page, step);
    await expect(row(page, step)).toContainText('174,738 → 25,739');
    await page.keyboard.press('4');
    await expect(region(page, 'Inspector')).toContainText('Line 360');
    await expect(region(page, 'Inspector')).toContainText('"tokensBefore": 175004');
    await page.keyboard.press('3');
    await expect(
      region(page, 'Inspector').getByRole('heading', { name: /^Removed: \d+ items/ }),
    ).toBeVisible();
    await region(page, 'Inspector')
      .getByRole('button', { name: /Tool result|read/ })
      .first()
      .click();
    await expect(page.locator('article[aria-current]')).toHaveAttribute('aria-label', /not in the window/);
    await expectStep(page, step);
    await expectAccessible(page);

    await page.keyboard.press('v');
    await region(page, 'Transcript').hover();
    await page.mouse.wheel(0, -100_000);
    await expect(page.locator('article').first()).toHaveAttribute(
      'aria-label',
      `Step ${step}, in the window`,
    );
    await expect(page.locator('article').first()).toContainText('Summary');

    await expect(page).toHaveURL(/view=window/);
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.reload();
    await expectStep(page, step);
    await expect(page.getByRole('radio', { name: 'What the model saw' })).toBeChecked();
    await expectAccessible(page);
  },
);

test('the timeline previews, scrubs, zooms and pans', async ({ launch, sandbox }) => {
  const { page } = await launch(sandbox.write('chat.jsonl', chatLog('plain', 100)));
  await expectStep(page, 99);
  await expect(page.getByRole('radio', { name: 'By time' })).toBeDisabled();
  const box = (await cursor(page).boundingBox())!;
  const moveTo = (step: number) => page.mouse.move(box.x + (box.width * (step + 0.5)) / 100, box.y + 60);

  await moveTo(20);
  await expect(page.getByRole('tooltip')).toContainText('plain message 20');
  await expectStep(page, 99);
  await page.mouse.down();
  await moveTo(50);
  await page.mouse.up();
  await expectStep(page, 50);
  await expect(row(page, 50)).toBeInViewport();

  await page.mouse.wheel(0, -500);
  await expect.poll(async () => (await visibleSteps(page)).span).toBeLessThan(60);
  const { from } = await visibleSteps(page);
  await page.keyboard.press('d');
  await expect.poll(async () => (await visibleSteps(page)).from).toBeGreaterThan(from);
  await page.keyboard.press('Home');
  await expect.poll(async () => (await visibleSteps(page)).from).toBe(0);
  await page.keyboard.press('0');
  await expect.poll(() => visibleSteps(page)).toEqual({ from: 0, span: 99 });
});

test(
  'every step of a long session can be reached, by jumping and by scrolling',
  LONG_ONLY,
  async ({ launch, sandbox }) => {
    const { page } = await launch(sandbox.write('long.jsonl', chatLog('long', 20_000)));
    await expect(row(page, 19_999)).toBeInViewport();
    await goToStep(page, 10_000);
    await expect(row(page, 10_000)).toContainText('long message 10000');
    await expect(row(page, 10_000)).toBeInViewport();
    await region(page, 'Transcript').hover();
    await expect(async () => {
      await page.mouse.wheel(0, -1_000_000);
      await expect(row(page, 0)).toBeInViewport({ timeout: 500 });
    }).toPass();
    expect(await page.locator('article').count()).toBeLessThan(60);
  },
);

test('a growing session is followed, until the reader scrolls away', async ({ launch, sandbox }) => {
  const write = (steps: number) => sandbox.write('growing.jsonl', chatLog('growing', steps));
  const { page, call } = await launch(write(200));
  await expect(row(page, 199)).toBeInViewport();
  await call('library.import', { paths: [write(300)] });
  await expect(row(page, 299)).toBeInViewport();

  await region(page, 'Transcript').hover();
  await page.mouse.wheel(0, -100_000);
  await expect(row(page, 0)).toBeInViewport();
  await call('library.import', { paths: [write(400)] });
  await expect(page.getByText('In the window after step 399')).toBeVisible();
  await expect(row(page, 0)).toBeInViewport();
  await page.keyboard.press('End');
  await expect(row(page, 399)).toBeInViewport();
});

test('a tool result of 13 million characters opens as a preview', LONG_ONLY, async ({ launch, sandbox }) => {
  const { page } = await launch(
    sandbox.write('huge.jsonl', toolLog(`${'a long line\n'.repeat(1_083_333)}STOP`)),
  );
  await row(page, 2).getByRole('button', { name: 'Whole text' }).click();
  await expect(row(page, 2)).toContainText('Characters 1–30,000 of 13,000,000');
  await page.getByRole('button', { name: 'Last part' }).click();
  await expect(row(page, 2)).toContainText('STOP');
  await goToStep(page, 2);
  await page.getByRole('tab', { name: 'Raw' }).click();
  await expect(page.getByText('Only the start of this record is shown.')).toBeVisible();
  expect(await page.evaluate(() => document.body.textContent!.length)).toBeLessThan(100_000);
});

test('markup in a log stays text, and hidden characters show', async ({ launch, sandbox, door }) => {
  const markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
  const reply = `**Bold** ${markup} a\u202eb ![chart](https://example.invalid/a.png) [run](javascript:void(0)) [docs](https://example.invalid/docs)\n\n<!-- aside -->`;
  const { page } = await launch(sandbox.write('markup.jsonl', toolLog(`\x1b[31m${markup}`, reply)));
  await expect(row(page, 3).locator('strong')).toHaveText('Bold');
  for (const text of [markup, 'U+202E', 'Image not loaded: chart', '<!-- aside -->']) {
    await expect(row(page, 3)).toContainText(text);
  }
  await expect(row(page, 2)).toContainText(`ESC[31m${markup}`);
  await expect(page.locator('main').locator('img, script, article a')).toHaveCount(0);
  await expect(row(page, 3).locator('.step-body').getByRole('button')).toHaveText(['docs']);
  if (door === 'desktop') return;
  await row(page, 3).locator('.step-body').getByRole('button').click();
  await expect(page.getByRole('dialog', { name: 'Open this link?' })).toContainText(
    'https://example.invalid/docs',
  );
});

test('a number too long for a double is shown as the log has it', async ({ launch, sandbox }) => {
  const id = '1234567890123456789';
  const call = { id: 'c', type: 'function', function: { name: 'post', arguments: `{"channel":${id}}` } };
  const log = jsonLines([
    { role: 'user', content: 'Post it.' },
    { role: 'assistant', content: null, tool_calls: [call], sequence: 'ID' },
  ]);
  const { page } = await launch(sandbox.write('ids.jsonl', log.replace('"ID"', id)));
  await expect(row(page, 1)).toContainText(id);
  await page.keyboard.press('Enter');
  await expect(row(page, 1)).toContainText(`channel: ${id}`);
  await page.keyboard.press('4');
  await expect(region(page, 'Inspector')).toContainText(`"sequence": ${id}`);
});

test('the trace has a key of its own, and a dialog left by Back stays closed', async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch(sandbox.write('chat.jsonl', chatLog('plain', 4)));
  await expectStep(page, 3);
  await page.keyboard.press('/');
  await expect(page.getByRole('searchbox', { name: 'Trace a phrase' })).toBeFocused();
  await page.keyboard.press('ControlOrMeta+e');
  await expect(page.getByRole('dialog')).toBeVisible();
  await page.goBack();
  await page.getByRole('link', { name: 'plain message 0' }).click();
  await expectStep(page, 3);
  await expect(page.getByRole('dialog')).toHaveCount(0);
});

test('a subagent opens from the step that reports on it, and leads back', async ({ launch }) => {
  const { page } = await launch(sample('claude-code/parent.jsonl'));
  await expect(page.getByRole('button', { name: '1 subagent' })).toBeVisible();
  const parent = (await page.getByRole('heading', { level: 1 }).textContent())!;
  await page.getByRole('link', { name: 'Open the subagent’s session' }).first().click();
  await page.getByRole('link', { name: parent }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(parent);
});
