import { chmodSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { memscope } from '../electron/host/testing/cli';
import {
  canMountDisk,
  canObeyPermissions,
  crashableWorkers,
  damageTable,
  largeLog,
  mountSmallDisk,
  obeyPermissions,
} from '../electron/host/testing/faults';
import { serve } from '../electron/host/testing/serve';
import { expect, expectAccessible, LONG_ONLY, pathField, test } from './support/fixtures';
import { chatLog } from './support/made-up-logs';

test.skip(({ door }) => door === 'desktop', 'These faults are planted in `memscope serve`');

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const notifications = (page: Page) => page.getByRole('region', { name: 'Notifications' });
const goTo = (page: Page, name: string) => page.getByRole('navigation').getByRole('link', { name }).click();

async function openLog(page: Page, path: string) {
  await expect(page.getByRole('navigation')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+o');
  await (await pathField(page)).fill(path);
  await page.keyboard.press('Enter');
}

test(
  'a full disk stops an import with a message, and it goes on once there is room',
  LONG_ONLY,
  async ({ launch, sandbox }) => {
    test.skip(!canMountDisk, 'This needs a mount namespace');
    const disk = await mountSmallDisk(sandbox, sandbox.store, '8m');
    try {
      const log = largeLog(sandbox, 12e6);
      const { page, call } = await launch();
      await openLog(page, log);
      await expect(notifications(page)).toContainText(/The disk is full.*free some space/);
      await expectAccessible(page);
      disk.resize('100m');
      await openLog(page, log);
      await expect.poll(() => call('library.sessions')).toMatchObject([{ complete: true }]);
      await expect(page.getByRole('article').first()).toBeVisible();
    } finally {
      disk.remove();
    }
  },
);

test('a folder that has become read-only is named, and the same action then works', async ({
  launch,
  sandbox,
}) => {
  test.skip(!canObeyPermissions, 'Permissions do not bind this user');
  obeyPermissions(sandbox);
  const { page } = await launch();
  await goTo(page, 'Replay');
  await page.getByLabel('Messages', { exact: true }).fill('50');
  chmodSync(sandbox.store, 0o500);
  await button(page, 'Start replay').click();
  await expect(page.getByText(/Check its permissions.*replays/)).toBeVisible();
  chmodSync(sandbox.store, 0o700);
  await button(page, 'Start replay').click();
  await expect(page.getByLabel('Speed')).toBeVisible();
});

test('damage in the store is explained where it is met, and the rest can be used', async ({
  launch,
  sandbox,
}) => {
  await memscope(sandbox, 'import', sandbox.write('chat.jsonl', chatLog('apple', 6)));
  damageTable(sandbox, 'steps');
  const { page } = await launch();
  await page.getByRole('link', { name: /^apple/ }).click();
  const message = page.getByRole('alert').filter({ hasText: 'The store is damaged' }).first();
  await expect(message).toContainText(sandbox.store);
  await expect(message).toContainText('move its folder aside');
  await expectAccessible(page);
  await goTo(page, 'Library');
  await expect(page.getByRole('table', { name: 'Sessions' })).toContainText('apple');
});

test('after a worker crashes, its call or job says so and can be tried again', async ({
  launch,
  sandbox,
}) => {
  const { crash, mend } = crashableWorkers(sandbox);
  const { page, call } = await launch();
  const log = sandbox.write('chat.jsonl', chatLog('apple', 6));
  crash('import');
  await openLog(page, log);
  await expect(notifications(page)).toContainText('planted crash');
  mend('import');
  await button(page, 'Dismiss').click();
  await openLog(page, log);
  await expect(page.getByRole('article').last()).toContainText('apple message 5');

  const addNote = (content: string) => call('memory.editNote', { target: 'user', previous: null, content });
  await addNote('Likes pears.');
  crash('memory.notes');
  await goTo(page, 'Memory');
  await expect(page.getByRole('main').getByText('planted crash').first()).toBeVisible();
  await expect(button(page, 'Try again').first()).toBeVisible();
  await expectAccessible(page);
  mend('memory.notes');
  await addNote('Likes plums.');
  const profile = page.getByRole('region', { name: 'USER.md' });
  await expect(profile).toContainText('Likes plums.');

  // Other calls that were in the crashed thread may have left the same message.
  for (const dismiss of await button(page, 'Dismiss').all()) await dismiss.click();
  await expect(notifications(page)).toBeEmpty();

  // With an answer already on screen, the failure of the next one must not pass unseen.
  crash('memory.notes');
  await addNote('Likes figs.');
  await expect(notifications(page)).toContainText('planted crash');
  await expect(profile).toContainText('Likes pears.');
});

test('a lost connection is announced over what was on screen, and the page comes back with the server', async ({
  launch,
  sandbox,
}) => {
  const { page, served, call } = await launch(sandbox.write('chat.jsonl', chatLog('apple', 6)));
  await expect(page.getByRole('article').last()).toContainText('apple message 5');
  await call('replay.start', { spec: { source: { type: 'synthetic', messages: 1_000_000 } } });
  const running = page.getByRole('region', { name: 'Running work' });
  await expect(running).toBeVisible();
  await served!.stop('SIGKILL');
  await expect(page.getByText('The connection to Memscope is lost')).toBeVisible();
  await expect(page.getByRole('article').last()).toContainText('apple message 5');
  await page.keyboard.press('p');
  await expect(notifications(page)).toContainText('Memscope does not answer');
  await expectAccessible(page);

  const restarted = await serve(sandbox, ['serve', '--port', new URL(served!.url).port]);
  try {
    const advice = page.getByText('Memscope was restarted. Open the address');
    await expect(advice).toBeVisible();
    await (await page.context().newPage()).goto(restarted.pageUrl);
    await page.bringToFront();
    await expect(advice).toBeHidden();
    await expect(notifications(page)).not.toContainText('Memscope does not answer');
    await expect(running).toBeHidden();
    await goTo(page, 'Replay');
    await expect(page.getByRole('cell', { name: 'Interrupted' })).toBeVisible();
  } finally {
    await restarted.stop();
  }
});
