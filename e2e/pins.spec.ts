import { pi } from '../electron/testing/made-up-logs';
import { noteText } from '../shared/model/restore-note';
import { expect, expectAccessible, test } from './support/fixtures';

const RULE = 'Never push to main.';

test('a message and a fact are pinned, and a note that was given back is on the timeline', async ({
  launch,
  sandbox,
}) => {
  const note = noteText([{ kind: 'rule', text: `The user said “${RULE}”`, sourceStep: 0, line: null }]);
  const entries = pi.log(
    pi.user(RULE),
    pi.reply('The press listens on port 7071.'),
    pi.user('Go on.'),
    pi.compaction('Working on the orchard.', 'e2'),
    { type: 'custom_message', customType: 'memscope', content: note },
    pi.reply('Going on.'),
  );
  const { page, goto, call } = await launch(
    sandbox.write('log.jsonl', entries.map((one) => JSON.stringify(one)).join('\n')),
  );
  await page.getByRole('button', { name: '1 item given back at step 4' }).click();
  await expect(page.locator('.section', { hasText: 'Given back' }).locator('pre')).toHaveText(note);

  await goto('#/session/orchard?step=1');
  await page
    .getByRole('article', { name: /^Step 1,/ })
    .getByRole('button', { name: 'Pin this message' })
    .click();
  const [dialog, text] = [page.getByRole('dialog'), page.getByLabel('Text to pin')];
  await expect(text).toHaveValue('The press listens on port 7071.');
  await text.fill('The port is 7071.');
  await page.reload();
  await expect(page.getByRole('article', { name: /^Step 1,/ })).toBeVisible();
  await page.keyboard.press('p');
  await expect(text).toHaveValue('The port is 7071.');
  await dialog.getByRole('radio', { name: 'Every session in orchard' }).click();
  await dialog.getByRole('button', { name: 'Pin', exact: true }).dblclick();
  await expect(page.getByRole('button', { name: 'Pins: 1' })).toBeVisible();

  await goto('#/session/orchard?tab=compaction&facts=all');
  await expect(page.getByText('What this note holds counts as kept.')).toBeVisible();
  await expect(page.getByLabel('A line of the note').first()).toHaveValue('The port is 7071.');
  await page
    .locator('.fact', { hasText: 'given back at step 4' })
    .first()
    .getByRole('button', { name: 'Pin' })
    .click();
  await expect(text).toHaveValue(RULE);
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Pin', exact: true }).click();

  await page.getByRole('button', { name: 'Pins: 2' }).click();
  await dialog.getByRole('button', { name: 'Unpin: The port' }).dblclick();
  await expect(dialog.getByRole('listitem')).toHaveCount(1);
  expect((await call('pins.list')).pins).toMatchObject([{ text: RULE, project: null, step: 0 }]);
});
