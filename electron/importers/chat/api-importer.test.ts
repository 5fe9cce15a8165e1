import { describe, expect, test } from 'vitest';
import { importRecords, importText, windowLines } from '../../testing/stores';
import { messages } from '../formats/anthropic/testing/fixtures';
import { calling, logged, result, say } from '../formats/openai-chat/testing/fixtures';
import { countsOf, stepsIn, stepTypes } from '../testing/fixture';

const system = say('system', 'Be brief.');
const history = [
  system,
  say('user', 'a'),
  calling('c1'),
  result('c1', 'long output'),
  say('assistant', 'b'),
  say('user', 'c'),
];
const first = logged(history, say('assistant', 'd'), 900);
const tail = [say('user', 'c'), say('assistant', 'd'), say('user', 'e')];
const next = (sent: object[]) => logged(sent, say('assistant', 'f'), 200);

describe('message arrays', () => {
  test('each of several tool results in one message is a step, and none is a prompt', async () => {
    const { reader } = await importText(JSON.stringify(messages));
    expect(stepTypes(reader)).toEqual(['user', 'assistant', 'tool', 'tool']);
  });

  test('the last answer is in choices, and usage covers that call only', async () => {
    const { reader } = await importRecords([{ messages: history, ...first.response }]);
    expect(Array.from(reader.steps(), ({ call }) => call?.contextTokens).filter(Boolean)).toEqual([900]);
    expect(reader.readStep(6).call).toMatchObject({ contextTokens: 900, cachedTokens: 5 });
  });

  test('long texts are read back from a system field, and from a body that was logged as a string', async () => {
    const long = 'word '.repeat(400);
    const body = { system: long, messages: [say('user', `${long}?`)] };
    for (const record of [body, { request: { body: JSON.stringify(body) } }]) {
      expect(windowLines((await importRecords([record])).reader)).toEqual([
        `system: ${long}`,
        `prompt: ${long}?`,
      ]);
    }
  });

  test('a list of people with roles is not a conversation', async () => {
    await expect(
      importText(
        JSON.stringify([
          { name: 'a', role: 'user' },
          { name: 'b', role: 'admin' },
        ]),
      ),
    ).rejects.toThrow('unknown kind');
  });
});

describe('a series of requests', () => {
  test('a summary in place of the start is an inferred compaction', async () => {
    const { reader, session } = await importRecords([
      first,
      next([system, say('user', 'We listed files.'), ...tail]),
    ]);
    expect(reader.compactions()).toMatchObject([
      { inferred: true, kind: 'summary', tokensBefore: 900, tokensAfter: 200 },
    ]);
    expect(windowLines(reader)).toEqual([
      'system: Be brief.',
      'summary: We listed files.',
      'prompt: c',
      'reply: d',
      'prompt: e',
      'reply: f',
    ]);
    expect(session.userPrompts).toBe(3);
  });

  test('a summary in place of everything is one too, and later requests follow it', async () => {
    const after = [system, say('user', 'Summary of the conversation: files.'), say('user', 'e')];
    const { reader, session } = await importRecords([
      first,
      next(after),
      next([...after, say('assistant', 'f'), say('user', 'g')]),
    ]);
    expect(session.compactionCount).toBe(1);
    expect(stepsIn(reader.window(11))).toEqual([0, 7, 8, 9, 10, 11]);
  });

  test('a shortened tool result is a micro-compaction', async () => {
    const { reader } = await importRecords([
      first,
      next([...history.with(3, result('c1', '[cut]')), ...tail.slice(1)]),
    ]);
    expect(reader.compactions()).toMatchObject([{ kind: 'micro' }]);
    expect(windowLines(reader)[3]).toBe('tool-result: [cut]');
  });

  test('a changed system prompt is no compaction', async () => {
    const imported = await importRecords([
      first,
      next([...history.with(0, say('system', 'It is noon.')), ...tail.slice(1)]),
    ]);
    expect(countsOf(imported)).toEqual([3, 4, 1, 1, 0, 900]);
    expect(windowLines(imported.reader).slice(0, 2)).toEqual(['system: It is noon.', 'prompt: a']);
  });

  test('a side request is a branch, and the conversation goes on after it', async () => {
    const side = logged([say('user', 'Write a title')], say('assistant', 'Files'), 10);
    const { reader, session } = await importRecords([first, side, next([...history, ...tail.slice(1)])]);
    expect(session.compactionCount).toBe(0);
    expect(stepsIn(reader.window(8))).toEqual([7, 8]);
    expect(stepsIn(reader.window(10))).toEqual([0, 1, 2, 3, 4, 5, 6, 9, 10]);
  });
});
