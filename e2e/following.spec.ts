import { appendFileSync } from 'node:fs';
import {
  assistant,
  boundary,
  chain,
  summary,
  user,
} from '../electron/importers/formats/claude-code/testing/fixtures';
import { FIRST_SCHEMA, LATER_COLUMNS } from '../electron/importers/formats/hermes/testing/schema';
import { openSqlite } from '../electron/store/sqlite';
import { expect, expectAccessible, test } from './support/fixtures';
import { chatLog, jsonLines } from './support/made-up-logs';

test("a session appears as its agent writes it, and its compaction's losses are announced", async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch();
  await expect(page.getByText('No agent’s usual log folder was found')).toBeVisible();
  const records = chain([
    user('Tidy the invoices. Never touch the billing tables.'),
    assistant('m1', 'Understood.'),
    boundary(),
    summary('The user wants tidy invoices.'),
  ]);
  const log = sandbox.write('.claude/projects/app/s1.jsonl', jsonLines(records.slice(0, 2)));
  await page.getByText('Tidy the invoices.').click();
  await expect(page.getByText('Understood.').first()).toBeVisible();

  appendFileSync(log, jsonLines(records.slice(2)));
  const notices = page.getByRole('region', { name: 'Notifications' });
  await expect(notices).toContainText('Lost: “Never touch the billing tables.”');
  await notices.getByRole('button', { name: 'Show' }).click();
  await expect(page.getByRole('tab', { name: /Compaction/ })).toHaveAttribute('aria-selected', 'true');
  await expectAccessible(page);
});

test('Settings lists what is followed, and stops following it', async ({ launch, sandbox }) => {
  const log = sandbox.write('logs/chat.jsonl', chatLog('followed', 2));
  const { page } = await launch(log);
  await expect(page.getByText('followed message 1').first()).toBeVisible();
  await page.getByRole('link', { name: 'Settings' }).click();
  const followed = page.getByRole('list', { name: 'Followed paths' });
  await expect(followed).toContainText(log);
  await expectAccessible(page);
  await followed.scrollIntoViewIfNeeded();
  await followed.getByRole('button').click();
  await expect(followed).toBeHidden();
});

test("a running Hermes's guards and notes are on their screens", async ({ launch, sandbox }) => {
  sandbox.write('.hermes/memories/MEMORY.md', 'The build needs Node 22.');
  const hermes = openSqlite(sandbox.write('.hermes/state.db', ''));
  const now = Math.round(Date.now() / 1000);
  hermes.pragma('journal_mode = WAL');
  hermes.exec(`${FIRST_SCHEMA} ${LATER_COLUMNS}
    INSERT INTO sessions (id, source, started_at, title) VALUES ('h1', 'cli', ${now - 60}, 'Fix the build');
    INSERT INTO messages (session_id, role, content, timestamp)
      VALUES ('h1', 'user', 'Why does it fail?', ${now - 50}), ('h1', 'assistant', 'Node is too old.', ${now - 40});`);
  const { page } = await launch(hermes.name);
  await expect(page.getByText('Node is too old.').first()).toBeVisible();

  hermes.exec(`
    INSERT INTO compression_locks VALUES ('h1', 'pid=${process.pid}:tid=7', ${now - 30}, ${now + 270});
    UPDATE sessions SET compression_failure_cooldown_until = ${now + 600}, compression_failure_error = 'HTTP 429',
      compression_fallback_streak = 2;`);
  for (const lane of ['Lock', 'Cooldown', 'Breaker'])
    await expect(page.getByText(lane, { exact: true }).first()).toBeVisible();
  await page.getByRole('link', { name: 'Guards' }).click();
  await expect(page.getByText(`pid ${process.pid}`).first()).toBeVisible();
  await expect(page.getByText('HTTP 429').first()).toBeVisible();
  await page.getByRole('link', { name: 'Memory' }).click();
  await expect(page.getByText('The build needs Node 22.')).toBeVisible();
  hermes.close();
});
