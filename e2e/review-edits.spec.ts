import type { Page } from '@playwright/test';
import { longChat } from '../electron/host/testing/long-chat';
import { serve } from '../electron/host/testing/serve';
import { type App, expect, expectAccessible, LONG_ONLY, test } from './support/fixtures';
import { jsonLines } from './support/made-up-logs';

test.skip(({ door }) => door === 'desktop', 'Tabs and the server belong to the browser');

const editor = (page: Page) => page.getByRole('textbox', { name: 'Summary' });

async function typeAt(page: Page, place: 'Home' | 'End', text: string) {
  await editor(page).press(`ControlOrMeta+${place}`);
  await page.keyboard.type(text);
}

/** A live session over its trigger, and a request for its window that waits for the page's review. */
async function waitingAgent({ page, call, agentServer }: App, settings = {}) {
  await expect(page.getByText('See what your agent saw')).toBeVisible();
  await call('engine.create', {
    id: 'run',
    title: 'A live run',
    settings: { budgetTokens: 6000, review: 'always', ...settings },
  });
  await call('engine.append', { id: 'run', messages: longChat() });
  // Only a push brings this onto the page, so by then the page counts as a reviewer.
  await expect(page.getByText('A live run')).toBeVisible();
  const hangUp = new AbortController();
  const window = askForWindow(await agentServer(), hangUp.signal);
  await page.getByRole('button', { name: 'Review', exact: true }).click();
  await expect(page.getByText(/^Agent is waiting/)).toBeVisible();
  return { window, hangUp: () => hangUp.abort() };
}

function askForWindow({ url, token }: { url: string; token: string }, signal: AbortSignal | null = null) {
  const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, signal };
  return fetch(`${url}/api/v1/sessions/run/window`, request).then((answer) => answer.text(), String);
}

test('two tabs edit one review, and both edits are merged into the summary for a moved tail', async ({
  launch,
  sandbox,
  context,
}) => {
  const { page, call } = await launch(sandbox.write('chat.jsonl', jsonLines(longChat())));
  await page.getByRole('button', { name: 'Compact here' }).click();
  await page.getByRole('button', { name: 'Propose' }).click();
  await expect(editor(page)).toBeVisible();
  const other = await context.newPage();
  await other.goto(page.url());
  await Promise.all([
    typeAt(page, 'Home', 'From the first tab.\n'),
    typeAt(other, 'End', '\nFrom the second.'),
  ]);
  for (const tab of [page, other])
    await expect(editor(tab)).toContainText(/From the first tab\..*From the second\./);

  const [{ id: reviewId }] = (await call('review.queue')).open;
  const { proposal } = (await call('review.detail', { reviewId })).review;
  await page.keyboard.press('Escape');
  for (const _ of proposal.tailChoices.filter((step: number) => step > proposal.tailFrom))
    await page.keyboard.press(']');
  await expect(page.getByText('Your edits were merged')).toBeVisible();
  await expectAccessible(page);
  await other.getByText('Your edits were merged').waitFor();
  await other.getByRole('button', { name: 'Accept with edits' }).click();
  await expect(page.getByText('Committed summary')).toBeVisible();
  const { review, committed } = await call('review.detail', { reviewId });
  const newLines = review.proposal.summary
    .split('\n')
    .filter((line: string) => !proposal.summary.includes(line));
  expect(newLines).not.toEqual([]);
  expect(committed.summary.split('\n')).toEqual(
    expect.arrayContaining(['From the first tab.', 'From the second.', ...newLines]),
  );
});

test('a page that is closed while its saves lag behind still gives the agent the whole edit', async ({
  launch,
}) => {
  const app = await launch();
  const { window } = await waitingAgent(app, { reviewerGraceSeconds: 2 });
  // The page never hears back, so everything after the first key waits its turn.
  await app.page.evaluate(() => {
    const send = fetch;
    globalThis.fetch = (...request) =>
      send(...request).then((answer) => (answer.url.endsWith('saveDraft') ? new Promise(() => {}) : answer));
  });
  await typeAt(app.page, 'End', '\nThe key is in vault 7.');
  await app.page.close();
  expect(await window).toContain('The key is in vault 7.');
});

test(
  'a review outlasts its agent and a killed server, with what was typed meanwhile',
  LONG_ONLY,
  async ({ launch, sandbox }) => {
    const app = await launch();
    const { page } = app;
    const { hangUp } = await waitingAgent(app);
    await typeAt(page, 'End', '\nBefore the kill.');
    hangUp();
    await expect(page.getByText(/^No agent waits/)).toBeVisible();

    await app.served!.stop('SIGKILL');
    await typeAt(page, 'End', '\nWhile it was down.');
    await expect(page.getByText('Your edit is kept in this browser')).toBeVisible();
    const restarted = await serve(sandbox, ['serve', '--port', new URL(app.served!.url).port]);
    try {
      await page.goto(restarted.pageUrl + new URL(page.url()).hash);
      await expect(page.getByText('Your edit, not committed')).toBeVisible();
      const window = askForWindow(restarted);
      await expect(page.getByText(/^Agent is waiting/)).toBeVisible();
      await page.getByRole('button', { name: 'Accept with edits' }).click();
      expect(await window).toContain('Before the kill.\\nWhile it was down.');
    } finally {
      await restarted.stop();
    }
  },
);
