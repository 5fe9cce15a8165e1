import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { memscope } from '../electron/host/testing/cli';
import { longChat } from '../electron/host/testing/long-chat';
import {
  assistant,
  boundary,
  chain,
  summary,
  user,
} from '../electron/importers/formats/claude-code/testing/fixtures';
import { expect, pathField, test } from './support/fixtures';
import { chatLog, jsonLines } from './support/made-up-logs';

const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const button = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true });
const cursor = (page: Page) => page.getByRole('slider', { name: 'Cursor' });
const goTo = (page: Page, name: string) => page.getByRole('navigation').getByRole('link', { name }).click();

/** The first row in sight, and where it stands. */
const topRow = (area: Locator) =>
  area.evaluate((element) => {
    const { top } = element.getBoundingClientRect();
    const rows = [...element.querySelectorAll('article, a')];
    const row = rows.find((one) => one.getBoundingClientRect().top >= top);
    return row && `${row.textContent} at ${Math.round((row.getBoundingClientRect().top - top) / 4)}`;
  });

async function scrollBy(area: Locator, pixels: number) {
  await area.hover();
  const ended = await area.evaluateHandle((element) => ({
    promise: new Promise((resolve) => element.addEventListener('scrollend', () => resolve(null))),
  }));
  await area.page().mouse.wheel(0, pixels);
  await ended.evaluate(({ promise }) => promise);
  let seen: string | undefined;
  await expect(async () => {
    const before = seen;
    seen = await topRow(area);
    expect(seen).toMatch(/message|part/i);
    expect(seen).toBe(before);
  }).toPass({ intervals: [150] });
  return seen;
}

test('Back, the navigation and a reload keep the scrolling and the zoom', async ({ launch, sandbox }) => {
  const { page, call, goto } = await launch(sandbox.write('chat.jsonl', chatLog('plain', 6000)));
  await expect(cursor(page)).toHaveAttribute('aria-valuenow', '5999');
  const [{ id }] = await call('library.sessions');
  const [results, transcript] = [region(page, 'Results'), region(page, 'Transcript')];
  await goto(`#/search?q=message&session=${encodeURIComponent(id)}`);
  await button(page, 'Show more').click();
  await expect(results.getByRole('link')).toHaveCount(200);
  const inResults = await scrollBy(results, 900);
  await results.click({ position: { x: 300, y: 200 } });
  await expect(page.locator('article[aria-current]')).toBeInViewport();

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('99999');
  await expect(page.getByRole('option').first()).toHaveText('The last step, 5999');
  await page.getByRole('dialog').getByRole('combobox').fill('step 400');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('article', { name: /^Step 400,/ })).toBeInViewport();
  await cursor(page).hover();
  await page.mouse.wheel(0, -800);
  await expect(page).toHaveURL(/zoom=/);
  const inTranscript = await scrollBy(transcript, 3000);
  const zoom = await cursor(page).getAttribute('aria-description');
  expect(zoom).not.toContain('steps 0 ');
  const expectSession = async () => {
    await expect.poll(() => topRow(transcript)).toBe(inTranscript);
    await expect(cursor(page)).toHaveAttribute('aria-description', zoom!);
  };

  await page.reload();
  await expectSession();
  await page.goBack();
  await expect.poll(() => topRow(results)).toBe(inResults);
  await expect(results.getByRole('link')).toHaveCount(200);
  await page.goForward();
  await expectSession();
  await goTo(page, 'Search');
  await expect.poll(() => topRow(results)).toBe(inResults);
  await goTo(page, 'Session');
  await expectSession();
  await page.keyboard.press('ArrowRight');
  await expect(page.getByRole('article', { name: /^Step 401,/ })).toBeInViewport();
});

test('a live compaction moves no reader, and an incident on screen opens at its step', async ({
  launch,
  sandbox,
}) => {
  const turns = (from: number) =>
    Array.from({ length: 60 }, (_, at) =>
      at % 2 ? assistant(`m${from + at}`, `message ${from + at}`) : user(`message ${from + at}`),
    );
  const cut = (from: number) => [boundary(), summary(`Summary ${from}.`), ...turns(from)];
  const records = chain([...turns(0), ...cut(100), ...cut(200), ...cut(300), ...cut(400)]);
  const write = (cuts: number) => sandbox.write('live.jsonl', jsonLines(records.slice(0, 60 + 62 * cuts)));
  const { page, call } = await launch(write(0));
  const transcript = region(page, 'Transcript');
  const message = (number: number) => transcript.getByText(`message ${number}`, { exact: true });
  async function compact(cuts: number) {
    await call('library.import', { paths: [write(cuts)] });
    await expect(page.getByRole('tab', { name: /^Compaction/ })).toContainText(String(cuts));
  }
  await expect(message(59)).toBeInViewport();
  await page.keyboard.press('v');
  await compact(1);
  await expect(message(159)).toBeInViewport();

  const place = await scrollBy(transcript, -1000);
  await compact(2);
  await expect(page).toHaveURL(/step=/);
  expect(await topRow(transcript)).toBe(place);

  await page.keyboard.press('End');
  await message(257).click();
  await compact(3);
  await expect(page).toHaveURL(/step=/);
  await expect(page.locator('article[aria-current]')).toContainText('message 257');
  await expect(message(257)).toBeInViewport();

  await page.keyboard.press('End');
  await page.getByRole('tab', { name: /^Compaction/ }).click();
  await expect(page.getByText('Summary 300.').first()).toBeVisible();
  await compact(4);
  await expect(page).toHaveURL(/step=/);
  await expect(page.getByText('Summary 300.').first()).toBeVisible();

  const incident = join(sandbox.home, 'shared.memscope');
  await memscope(sandbox, 'export', write(4), '--step', '20', '--out', incident);
  const path = page.getByRole('textbox', { name: 'Path of a file or folder' });
  async function open(typed: string) {
    await page.keyboard.press('ControlOrMeta+o');
    await (await pathField(page)).fill(typed);
    await page.keyboard.press('Enter');
  }
  const empty = join(sandbox.home, 'no-log.jsonl');
  writeFileSync(empty, 'This is no log.');
  await open(empty);
  await expect(region(page, 'Notifications')).toContainText('no-log.jsonl');
  await open(`${incident}x`);
  await expect(page.getByRole('dialog')).toContainText(`There is no file or folder at ${incident}x.`);
  await path.press('Backspace');
  await path.press('Enter');
  await expect(cursor(page)).toHaveAttribute('aria-valuenow', '20');
  await expect(region(page, 'Notifications')).not.toContainText('no-log.jsonl');
  await page.keyboard.press('Home');
  await expect(cursor(page)).toHaveAttribute('aria-valuenow', '0');
  await open(incident);
  await expect(cursor(page)).toHaveAttribute('aria-valuenow', '20');
});

test('typed text is kept or asked about, and twice is once', async ({ launch, sandbox, door }) => {
  const { page, call, goto } = await launch(sandbox.write('chat.jsonl', jsonLines(longChat())));
  await button(page, 'Compact here').click();
  await page.getByLabel('Focus (optional)').fill('The ports');
  await page.keyboard.press('Escape');
  await button(page, 'Compact here').click();
  await expect(page.getByLabel('Focus (optional)')).toHaveValue('The ports');
  // In one task, so that no render comes between the two.
  const twice = (target: Locator) =>
    target.evaluate((element: HTMLElement) => {
      element.click();
      element.click();
    });
  await twice(button(page, 'Propose'));
  // Its rows differ in height, and a reload forgets the heights of those that were scrolled past.
  const source = region(page, 'The window to be compacted');
  await expect(source.getByText('Kept word for word from here')).toBeInViewport();
  const inSource = await scrollBy(source, -300);
  await page.reload();
  await expect.poll(() => topRow(source)).toBe(inSource);
  const editor = page.getByRole('textbox', { name: 'Summary' });
  await editor.fill('Nothing.');
  await page.keyboard.press('Escape');
  await expect(button(page, 'Put back').first()).toBeVisible();
  await page.keyboard.type('jj');
  // The list stays as it is, as it does while the host is slow.
  if (door === 'browser') await page.route('**/review.assess', () => {});
  await page.keyboard.type(door === 'browser' ? 'bb' : 'b');
  await expect(editor.locator('.cm-line', { hasText: /^- / })).toHaveCount(1);
  expect((await call('review.queue')).open).toHaveLength(1);

  await goTo(page, 'Replay');
  await page.getByLabel('Messages', { exact: true }).fill('20');
  await button(page, 'Start replay').dblclick();
  await expect(page.getByLabel('Speed')).toBeVisible();
  expect(await call('replay.list')).toHaveLength(1);

  await goTo(page, 'Settings');
  await page.getByLabel('Count tokens by').selectOption('tokenizer');
  for (const content of ['Likes pears.', 'Likes figs.'])
    await call('memory.editNote', { target: 'user', previous: null, content });
  await goTo(page, 'Memory');
  const profile = region(page, 'USER.md');
  await button(profile, 'Add').click();
  await page.keyboard.type('Likes plums.');
  await button(profile, 'Remove').first().dblclick({ delay: 60 });
  await expect(profile).not.toContainText('Likes pears.');
  await button(profile, 'Edit').click();
  await goto('#/memory?tab=procedures');
  await button(page, 'Write one').click();
  await page.getByLabel('File name').fill('half-written');
  await button(page, 'Cancel').click();
  await button(page.getByRole('dialog', { name: 'Discard your changes?' }), 'Cancel').click();

  await page.reload();
  await expect(page.getByLabel('File name')).toHaveValue('half-written');
  await button(page, 'Cancel').click();
  await button(page, 'Discard').click();
  await page.goBack();
  const entries = profile.getByRole('textbox', { name: 'Entry' });
  await expect(entries).toHaveText(['Likes figs.', 'Likes plums.']);
  await entries.last().press('Escape');
  await button(page, 'Discard').click();
  await expect(entries).toHaveText(['Likes figs.']);
  await goTo(page, 'Settings');
  await expect(page.getByLabel('Count tokens by')).toHaveValue('tokenizer');
  await expect(page.getByText('Not saved yet')).toBeVisible();
});
