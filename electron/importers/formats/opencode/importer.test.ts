import { describe, expect, test } from 'vitest';
import { SessionReader } from '../../../store/session-reader';
import { deleteSession, listSessions } from '../../../store/sessions';
import { importPath, importRecords, windowLines } from '../../../testing/stores';
import { countsOf } from '../../testing/fixture';
import { liveDatabase } from './testing/database';
import { assistant, exported, fixtures, messages, START, text, tool, user } from './testing/fixtures';

describe('opencode traps', () => {
  test("a pruned result leaves the context when it was pruned, and the summary's usage is not a context", async () => {
    const { reader } = await importRecords([exported(messages)]);
    expect(reader.compactions()).toMatchObject([
      { step: 3, kind: 'micro', tokensBefore: 500, tokensAfter: 400 },
      { kind: 'summary', trigger: 'auto', tokensBefore: 400, tokensAfter: 150 },
    ]);
    expect(windowLines(reader, 2).at(-1)).toBe('tool-result: a.txt');
    expect(windowLines(reader, 3).at(-1)).toBe('tool-result: [Old tool result content cleared]');
  });

  test("tokens on a message and its step-finish count once, and a user's summary is no compaction", async () => {
    expect(countsOf(await importRecords([exported(messages.slice(2, 4))]))).toEqual([1, 1, 0, 0, 0, 400]);
  });

  test('a summary that ended in an error changes nothing', async () => {
    const failed = assistant(6, 900, [text('Lis')], {
      summary: true,
      error: { name: 'ContextOverflowError' },
    });
    const { reader } = await importRecords([exported([...messages.slice(2, 5), failed])]);
    expect(reader.compactions()).toEqual([]);
    expect(reader.events(['compaction-failed'])).toMatchObject([{ reason: 'overflow', trigger: 'auto' }]);
  });
});

describe("opencode's database", () => {
  test('reads as its export does, with subagents as child sessions, and a second look adds nothing', async () => {
    const { path, save } = liveDatabase();
    for (const message of messages) save(message);
    save(user(9, text('Find it')), 'ses_child');
    const imported = await importPath(path);
    expect(countsOf(imported)).toEqual(fixtures[0]!.counts);
    expect(windowLines(imported.reader)).toEqual(fixtures[0]!.window);
    expect(new SessionReader(imported.store, 'ses_child').session).toMatchObject({
      parentId: 'ses_1',
      title: 'Search',
    });
    expect((await importPath(path, imported.store)).newBytes).toBe(0);
  });

  test('is read anew only once after one of its sessions was deleted', async () => {
    const { path, save } = liveDatabase();
    for (const message of messages) save(message);
    save(user(9, text('Find it')), 'ses_child');
    const { store } = await importPath(path);
    deleteSession(store, 'ses_child');
    expect((await importPath(path, store)).newBytes).toBeGreaterThan(0);
    expect((await importPath(path, store)).newBytes).toBe(0);
    expect(
      listSessions(store)
        .map(({ id }) => id)
        .sort(),
    ).toEqual(['ses_1', 'ses_child']);
    expect(store.statement('SELECT count(*) FROM sources').pluck().get()).toBe(1);
  });

  test('a response that is still streaming waits until it is complete', async () => {
    const { path, save } = liveDatabase();
    const created = Date.now();
    save(user(1, text('List')));
    save(assistant(2, 10, [text('Hal')], { time: { created } }));
    const { store, session } = await importPath(path);
    expect(session.steps).toBe(1);
    save(assistant(2, 10, [text('Half and whole.')], { time: { created, completed: created } }));
    expect(windowLines((await importPath(path, store)).reader)).toEqual([
      'prompt: List',
      'reply: Half and whole.',
    ]);
  });

  test('later pruning and a revert change the window, and lose nothing that was stored', async () => {
    const { path, database, save } = liveDatabase();
    for (const message of [messages[0]!, assistant(2, 390, [tool()]), messages[2]!]) save(message);
    const { store } = await importPath(path);
    database.exec("DELETE FROM message WHERE id = 'm3'");
    save(assistant(2, 390, [tool(START + 3500)]));
    save(user(4, text('Instead')));
    const { reader } = await importPath(path, store);
    expect(windowLines(reader)).toEqual([
      'prompt: List',
      'tool-call: ls {}',
      'tool-result: [Old tool result content cleared]',
      'prompt: Instead',
    ]);
    expect(reader.readStep(3).blocks[0]?.text).toBe('More');
  });
});
