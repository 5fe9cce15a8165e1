import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Locator, Page } from '@playwright/test';
import { fixingChat, longChat } from '../electron/host/testing/long-chat';
import { type App, test as base, expect, LONG_ONLY } from './support/fixtures';
import { CONTROLS, spoiler, writeHostileLogs } from './support/hostile-logs';
import { expectInert, watchPage } from './support/inspection';

interface Walk extends App {
  spoil(text: string): string;
  /** The spoiled demo, and the tree store. */
  ids: { log: string; tree: string };
  open(id: string, query?: string): Promise<void>;
}

const test = base.extend<{ walk: Walk }>({
  walk: async ({ launch, sandbox }, use) => {
    const requests: unknown[] = [];
    const bait = createServer((request, response) => response.end(String(requests.push(request.url))));
    await once(bait.listen(0, '127.0.0.1'), 'listening');
    const origin = `http://127.0.0.1:${(bait.address() as AddressInfo).port}`;
    const app = await launch(...writeHostileLogs(sandbox, origin));
    const whole = async () => (await app.call('library.sessions')).filter(({ complete }) => complete);
    await expect.poll(whole).toHaveLength(3);
    await expect(app.page.getByRole('navigation')).toBeVisible();
    await watchPage(app.page);
    const sessions = await whole();
    const ids = {
      log: sessions.find(({ compactionCount }) => compactionCount > 0).id,
      tree: sessions.find(({ format }) => format !== 'claude-code').id,
    };
    const open = (id: string, query = '') => app.goto(`#/session/${encodeURIComponent(id)}?${query}`);
    await use({ ...app, spoil: spoiler(origin), ids, open });
    await fetch(`${origin}/only-this`);
    bait.close().closeAllConnections();
    expect(requests).toEqual(['/only-this']);
  },
});

const LONG = { tag: '@long' };

test.describe.configure({ timeout: 600_000 });
test.use({ actionTimeout: 30_000 });

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true }).first();

/** The spoiled text must be on show there, or the check would prove nothing. */
async function expectShownInert(page: Page, place: string, within = page.getByRole('main')) {
  await expect.soft(within, place).toContainText('U+202E', { timeout: 30_000 });
  await expectInert(page, place);
}

/** Chooses each of some tabs or radio buttons that is not chosen now. */
async function visitOthers(page: Page, place: string, choices: Locator) {
  const others = choices.and(page.locator(':enabled:not([aria-selected=true], [aria-checked=true])'));
  for (const name of (await others.allTextContents()).reverse()) {
    const choice = choices.filter({ hasText: name }).first();
    // An earlier choice may have taken it away.
    if ((await choice.count()) === 0) continue;
    await choice.click();
    await expectInert(page, `${place}: ${name}`);
  }
}

async function visitDialog(page: Page, place: string, opening: Promise<unknown>, showsLog = true) {
  await opening;
  const dialog = page.getByRole('dialog');
  await expect(dialog).toBeVisible();
  await (showsLog ? expectShownInert(page, place, dialog) : expectInert(page, place));
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();
}

async function runCommand(page: Page, title: string) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Command palette' }).fill(title);
  await page.getByRole('option', { name: title }).first().click();
}

test(
  'every screen of the rail, and the dialogs of the app',
  LONG,
  async ({ walk: { page, goto, served, spoil } }) => {
    const rail = page.getByRole('navigation', { name: 'Screens' });
    await goto('#/library');
    await button(page, 'Subagents').click();
    await expectShownInert(page, 'Library');
    await page.getByRole('row').nth(1).hover();
    await visitDialog(page, 'Delete', button(page, /^Delete/).click());
    await visitDialog(page, 'Palette', page.keyboard.press('ControlOrMeta+k'));
    await visitDialog(page, 'Shortcuts', runCommand(page, 'Keyboard shortcuts'), false);
    await visitDialog(page, 'Found logs', runCommand(page, 'Find logs on this machine'), false);
    if (served) await visitDialog(page, 'Open logs', page.keyboard.press('ControlOrMeta+o'));
    for (const name of await rail.getByRole('link').allInnerTexts()) {
      if (name === 'Library' || name === 'Session') continue;
      await rail.getByRole('link', { name }).click();
      await expectInert(page, name);
    }
    await page.getByLabel('Try a text').fill(spoil('Token'));
    await expectShownInert(page, 'Masking');
    await rail.getByRole('link', { name: 'Search' }).click();
    await page.getByRole('searchbox', { name: 'Search all sessions' }).fill('onerror');
    await expect(page.getByRole('main').locator('mark').first()).toBeVisible();
    await expectShownInert(page, 'Search results');
  },
);

test('a session, with its panels and dialogs', LONG_ONLY, async ({ walk: { page, call, open, ids } }) => {
  const { compactions } = await call('session.overview', { id: ids.log });
  const inspector = page.getByRole('tab').filter({ hasText: /^(Window|Step|Diff|Raw|Explain|Cost)$/ });
  for (const step of [2, compactions[1].step]) {
    await open(ids.log, `step=${step}`);
    await expectShownInert(page, `Step ${step}`, page.getByRole('article', { name: `Step ${step},` }));
    await visitOthers(page, `Step ${step}`, inspector);
  }
  await page.getByRole('radio', { name: 'What the model saw' }).click();
  await page.getByRole('searchbox', { name: 'Trace a phrase', exact: true }).fill('onerror');
  await page.keyboard.press('Enter');
  await button(page, 'Find in this session').click();
  await page.getByRole('searchbox', { name: /^Find in this/ }).fill(CONTROLS[0]);
  await page.getByRole('slider', { name: 'Cursor' }).hover();
  await expectShownInert(page, 'Trace, find and hover');
  await visitDialog(page, 'About', button(page, 'About this session').click());
  await visitDialog(page, 'Warnings', button(page, /warning/).click());
  await visitDialog(page, 'Findings', button(page, /^Findings/).click(), false);
  await visitDialog(page, 'Export', button(page, 'Export').click(), false);
  await visitDialog(page, 'Save the window', runCommand(page, 'Save the window at this step'), false);
  await button(page, '1 subagent').click();
  await expectShownInert(page, 'Subagents', page.getByRole('menu'));
  await page.getByRole('menuitem').click();
  await expectShownInert(page, 'Subagent');
});

test("a session's other tabs", LONG_ONLY, async ({ walk: { page, open, ids } }) => {
  const tabs = page.getByRole('tablist', { name: 'Views of the session' }).getByRole('tab');
  const panel = page.getByRole('tabpanel').first();
  await open(ids.log);
  await expect(tabs.first()).toBeVisible();
  await visitOthers(page, 'Session', tabs);
  await tabs.getByText('Compaction').click();
  await expect(panel).toContainText('U+202E');
  await visitOthers(page, 'Compaction', panel.getByRole('radio'));
  await button(page, /^All facts that left/).click();
  await expectShownInert(page, 'Facts', panel);
  await visitDialog(page, 'Digest', button(page, 'What is sent').click());
  await tabs.getByText('Tree').click();
  await page.getByLabel("Summaries over the session's messages").press('ArrowDown');
  await expectShownInert(page, 'Summaries', panel);
  await tabs.getByText('Compare').click();
  await page.getByLabel('Budgets').fill('60k');
  await page.keyboard.press('Enter');
  await page.getByRole('row', { name: /^truncate/ }).click({ timeout: 120_000 });
  await expectShownInert(page, 'Comparison', page.getByRole('region', { name: 'Lost facts' }));
  await open(ids.tree, 'tab=tree');
  await page.getByLabel('Summary tree over 3 messages').press('ArrowDown');
  await expectShownInert(page, 'Stored tree', panel);
});

test('guards and reviews', LONG_ONLY, async ({ walk: { page, call, goto, open, ids, spoil } }) => {
  const id = `live${CONTROLS}<img src=x>`;
  const names = Object.fromEntries(['title', 'agent', 'project', 'model'].map((name) => [name, spoil(name)]));
  const settings = {
    budgetTokens: 6000,
    review: 'never',
    summarizer: 'model',
    offlineFallback: true,
    commitMode: 'rotation',
  };
  await call('engine.create', { id, ...names, settings });
  await call('engine.append', { id, messages: longChat(12, spoil('part')) });
  await call('engine.pin', { id, fact: spoil('Pinned') });
  await call('engine.compact', { id });
  await goto('#/guards');
  await expectShownInert(page, 'Guards');
  await open(id, 'tab=guards');
  await expectShownInert(page, 'Guards of a session');

  await open(ids.log);
  await button(page, 'Compact here').click();
  await expectInert(page, 'Compact');
  await button(page, 'Propose').click();
  await expect(page.getByRole('heading', { name: 'Lost facts' })).toBeVisible({ timeout: 60_000 });
  await page.getByRole('textbox', { name: 'Summary' }).fill(spoil('Edited'));
  // The list changes when the edit has been judged, so the row is chosen by its text and not by its place.
  await page.getByRole('searchbox', { name: /^Filter/ }).fill('onerror');
  await page.locator('.lost-row', { hasText: 'U+202E' }).getByRole('button', { name: 'Pin' }).first().click();
  await expectShownInert(page, 'Review', page.getByRole('list', { name: 'Pinned facts' }));
  await visitOthers(page, 'Review', page.getByRole('main').getByRole('radio'));
  await visitDialog(page, 'Regenerate', button(page, /^Regenerate/).click(), false);
  await button(page, /^Accept/).click();
  await expect(button(page, 'Copy a hand-off note')).toBeVisible();
  await expectShownInert(page, 'Closed review');
  await button(page, 'All reviews').click();
  await expectShownInert(page, 'Reviews');
});

test('replays and memory', LONG_ONLY, async ({ walk: { page, call, goto, ids, spoil }, sandbox }) => {
  for (const policy of ['tree', 'summary']) {
    const source = { type: 'session', id: ids.log };
    const { id } = await call('replay.start', { spec: { policy, source, summarizer: 'offline' } });
    await expect
      .poll(async () => (await call('replay.run', { id })).state, { timeout: 120_000 })
      .toBe('passed');
    await goto(`#/replay?run=${id}&step=60`);
    await expectShownInert(page, `Replay of ${policy}`);
    await visitOthers(page, `Replay of ${policy}`, page.getByRole('main').getByRole('radio'));
  }
  await goto('#/replay');
  await expectShownInert(page, 'Replays');

  await call('memory.editNote', {
    target: 'memory',
    previous: null,
    content: spoil('Note').replace(CONTROLS, ''),
  });
  await call('memory.editNote', { target: 'user', previous: null, content: spoil('Note') });
  const fixes = sandbox.write(`fixes${CONTROLS[0]}.json`, JSON.stringify(fixingChat(1, spoil('here'))));
  await call('memory.learn', { requestId: `job${CONTROLS}`, path: fixes });
  await expect.poll(() => call('memory.learnJobs')).toMatchObject([{ state: 'done' }]);
  const [{ filename }] = (await call('memory.procedures')).procedures;
  const texts = { description: spoil('What'), whenToUse: spoil('When'), content: spoil('How') };
  await call('memory.saveProcedure', { filename, expectedVersion: 1, texts });
  await goto('#/memory');
  await expectShownInert(page, 'Notes');
  await visitDialog(page, 'Export memory', button(page, /^Export/).click(), false);
  await page.getByRole('tab', { name: 'Procedures' }).click();
  await expectShownInert(page, 'Procedures');
  await visitOthers(page, 'Procedure', page.getByRole('main').getByRole('radio'));
  await visitDialog(page, 'Edit a procedure', button(page, 'Edit').click(), false);
  await page.getByRole('tab', { name: 'Learning' }).click();
  await expectShownInert(page, 'Learning');
  await visitDialog(page, 'Learn', button(page, /^Learn/).click(), false);
});
