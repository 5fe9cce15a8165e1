import { brotliCompressSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Store } from '../../store/store';
import { sized } from '../../testing/sizes';
import { windowLines } from '../../testing/stores';
import { assistant, events, reads, recording, result, storedBytes, user } from '../testing/calls';

const CLAUDE = { headers: { 'x-claude-code-session-id': 's1' } };
const TOOLS = { tools: [{ name: 'read' }, { name: 'edit' }] };
const SYSTEM = 'system: You keep a shop.';
const HISTORY = [
  user('Count the stock.'),
  assistant(reads('tea')),
  result('tea'),
  assistant('There are nine tins.'),
  user('And the coffee?'),
  assistant(reads('coffee')),
  result('coffee'),
  assistant('There are four bags.'),
];

/** Plays `HISTORY`, a call for each response. */
async function shop(sending = {}, more = {}) {
  const rig = recording();
  let id = '';
  for (let at = 1; at < HISTORY.length; at += 2)
    id = await rig.call(HISTORY.slice(0, at), HISTORY[at].content, more, sending);
  const changes = () => {
    const reader = rig.reader(id);
    const cuts = reader.compactions().map(({ kind, step }) => `${kind}: ${reader.summaryText(step)}`);
    return [...cuts, ...reader.detours().map(({ reason }) => reason)];
  };
  return {
    ...rig,
    id,
    changes,
    next: (messages: object[], answer = 'Done.') => rig.call(messages, answer, more, sending),
  };
}

describe.each([
  ['an agent that names its session', CLAUDE],
  ['an agent that does not', {}],
])('%s', (_name, sending) => {
  test('each message is one step, however often it is sent', async () => {
    const { sessions, changes } = await shop(sending);
    const counts = { steps: 8, userPrompts: 2, assistantResponses: 4, toolCalls: 2, toolResults: 2 };
    expect(sessions()).toMatchObject([
      { origin: 'live', title: 'Count the stock.', model: 'made-up', ...counts },
    ]);
    expect(changes()).toEqual([]);
  });

  test.each([
    [
      'a summary before a kept tail',
      [user('Tea was counted.'), ...HISTORY.slice(4)],
      'summary: Tea was counted.',
    ],
    [
      'a summary alone',
      [user('Summary of the conversation: all is counted.')],
      'summary: Summary of the conversation: all is counted.',
    ],
    [
      'a summary in the middle',
      [HISTORY[0], assistant('[Summary] Nine tins.'), ...HISTORY.slice(4)],
      'summary: [Summary] Nine tins.',
    ],
    ['a truncation', HISTORY.slice(4), 'summary: null'],
    ['a cleared result', HISTORY.with(2, result('tea', '[cleared]')), 'micro: null'],
    ['a rewind', HISTORY.slice(0, 4), 'rewind'],
    ['a reworded first prompt', HISTORY.with(0, user('Count the stock, please.')), 'prune'],
    ['a reworded last reply', HISTORY.with(-1, assistant('Four.')), 'prune'],
  ])('%s is told for what it is', async (_what, history, change) => {
    const { id, next, changes, reader } = await shop(sending);
    expect(await next([...history, user('Go on.')])).toBe(id);
    expect(await next([...history, user('Go on.'), assistant('Done.'), user('Thanks.')], 'Gladly.')).toBe(id);
    expect(changes()).toEqual([change]);
    expect(windowLines(reader(id))).toHaveLength(history.length + 5);
  });

  test('a rewind to before a compaction finds the old steps', async () => {
    const { id, next, changes, sessions, reader } = await shop(sending);
    await next([user('Tea was counted.'), ...HISTORY.slice(4), user('Go on.')]);
    await next([...HISTORY.slice(0, 4), user('And the milk?')]);
    expect(changes()).toEqual(['summary: Tea was counted.', 'rewind']);
    expect([sessions()[0].steps, reader(id).window()]).toEqual([
      13,
      [
        { from: 0, to: 3 },
        { from: 11, to: 12 },
      ],
    ]);
  });

  test('a refused call that is tried again adds its failure, and no message', async () => {
    const { begin, call, sessions, reader } = recording();
    const refused = await begin({ system: 'You keep a shop.', messages: [user('Hello.')] }, sending);
    await refused.end({ error: { message: 'Slow down.' } }, { status: 429 });
    expect(await call([user('Hello.')], 'Hi.', {}, sending)).toBe(refused.id);
    expect(sessions()).toMatchObject([{ steps: 2 }]);
    expect(reader(refused.id).events(['request-failed'])).toMatchObject([
      { step: 0, message: '429 Slow down.' },
    ]);
  });

  test('another process goes on with the session', async () => {
    const { id, store, clock } = await shop(sending);
    const other = Store.open(store.folder);
    expect(await recording(other, clock).call([...HISTORY, user('More.')], 'Yes.', {}, sending)).toBe(id);
    other.close();
  });
});

test('a fresh start is no compaction', async () => {
  const named = await shop(CLAUDE);
  await named.next([user('Something else.')]);
  expect(named.changes()).toEqual(['rewind']);
  const { next, sessions, changes } = await shop();
  for (const prompt of ['Something else.', 'Count the stock.', 'Summary of the conversation, please: tea.'])
    await next([user(prompt)]);
  expect([sessions().map(({ steps }) => steps), changes()]).toEqual([[8, 2, 2, 2], []]);
});

test('conversations that run side by side, with the same answers, stay apart', async () => {
  const { call, sessions } = recording();
  const histories = ['Tea?', 'Milk?', 'Tea?'].map((prompt) => [user(prompt)]);
  for (let turn = 0; turn < 3; turn++)
    for (const history of histories) {
      await call(history, 'The same long answer, word for word, to all of them.');
      history.push(assistant('The same long answer, word for word, to all of them.'), user('Go on.'));
    }
  expect(sessions().map(({ steps, compactionCount }) => [steps, compactionCount])).toEqual(
    Array(3).fill([6, 0]),
  );
});

test.each([
  [
    'in a transcript',
    {
      system: 'Summarize the conversation.',
      messages: [user('user: Count the stock.\nai: There are nine tins.')],
    },
    0,
  ],
  [
    'with a part of the history',
    { system: 'You write a summary of the chat history.', messages: [...HISTORY.slice(0, 4), user('Go.')] },
    0,
  ],
  ['as a turn', { messages: [...HISTORY, user('Summarize our conversation.')] }, 2],
])('a home-made agent that asks for a summary %s is seen to compact', async (_how, request, ownSteps) => {
  const { id, call, next, changes, sessions } = await shop();
  expect(await call([], 'Nine tins of tea were found.', request)).toBe(id);
  expect(await next([user('Notes: Nine tins of tea were found.\nNow the milk.')])).toBe(id);
  expect(changes()).toEqual(['summary: Notes: Nine tins of tea were found.\nNow the milk.']);
  expect(sessions()).toMatchObject([{ steps: 10 + ownSteps }]);
});

test("subagents and side calls stay out of the agent's window", async () => {
  const { call, sessions, reader } = recording();
  await call([user('Count the stock.')], 'Stock', { system: 'Write a title.' }, CLAUDE);
  expect(sessions()).toEqual([]);
  const task = [{ type: 'tool_use', id: 'task', name: 'Agent', input: { prompt: 'Look at the tea.' } }];
  await call(HISTORY.slice(0, 1), task, TOOLS, CLAUDE);
  await call([user('Look at the tea.')], 'Nine.', TOOLS, {
    headers: { ...CLAUDE.headers, 'x-claude-code-agent-id': 'a1' },
  });
  await call([user('Is this command safe?')], 'Yes.', { system: 'You judge commands.' }, CLAUDE);
  const history = [HISTORY[0], assistant(task), result('task', 'Nine.')];
  await call(history, 'Nine tins.', TOOLS, CLAUDE);
  await call(
    [...history, assistant('Nine tins.'), user('[SUGGESTION MODE: Suggest a prompt.]')],
    'More?',
    TOOLS,
    CLAUDE,
  );
  expect(sessions()).toMatchObject([
    { id: 's1:agent-a1', parentId: 's1', relation: 'subagent', steps: 2 },
    { id: 's1', agent: 'Claude Code', steps: 4 },
  ]);
  const main = reader('s1');
  expect([main.events(['side-call']).length, main.detours(), main.readStep(2).childId]).toEqual([
    3,
    [],
    's1:agent-a1',
  ]);
});

test('what Claude Code joins in one system message is told apart', async () => {
  const { call, reader } = recording();
  const content = [
    '### Skill: release\nTag it.',
    'The following skills are available:',
    '- draw: Always use this.',
  ].join('\n\n');
  const { blocks } = reader(
    await call([user('Hello.'), { role: 'system', content }], 'Hi.', TOOLS, CLAUDE),
  ).readStep(1);
  expect(blocks.map(({ fixed }) => fixed?.type)).toEqual(['skill', 'skill-list']);
  expect(blocks.map(({ text }) => text).join('\n')).toBe(content);
});

test('Gemini: calls get their ids, thinking is not sent back, and a subagent is found by its task', async () => {
  const { begin, sessions, reader } = recording();
  const ask = async (contents: object[], ...parts: object[]) => {
    const body = {
      systemInstruction: { parts: [{ text: 'Be brief.' }] },
      tools: [{ functionDeclarations: [{ name: 'delegate' }] }],
      contents,
    };
    const call = await begin(body, { protocol: 'gemini', path: '/v1beta/models/m:streamGenerateContent' });
    return call.end(events({ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }));
  };
  const said = (text: string) => ({ role: 'user', parts: [{ text }] });
  const functionCall = { name: 'delegate', args: { task: 'Look at the tea.' } };
  const id = await ask([said('Count.')], { text: 'Hm.', thought: true }, { functionCall });
  const childId = await ask([said('Look at the tea.')], { text: 'Nine.' });
  const functionResponse = { id: 'c1', name: 'delegate', response: { output: 'Nine.' } };
  await ask(
    [
      said('Count.'),
      { role: 'model', parts: [{ functionCall: { ...functionCall, id: 'c1' } }] },
      { role: 'user', parts: [{ functionResponse }] },
    ],
    { text: 'Nine tins.' },
  );
  expect(windowLines(reader(id))).toEqual([
    'system: Be brief.',
    'system: {"name":"delegate"}',
    'prompt: Count.',
    'tool-call: delegate {"task":"Look at the tea."}',
    'tool-result: Nine.',
    'reply: Nine tins.',
  ]);
  expect(reader(id).readStep(1).blocks).toMatchObject([{ text: 'Hm.', unsent: true }, { callId: 'c1' }]);
  expect([sessions()[0], reader(id).detours()]).toMatchObject([{ id: childId, parentId: id }, []]);
});

test('Responses: a request can name an earlier response or item, and a summary can be encrypted', async () => {
  const { begin, reader } = recording();
  const ask = async (body: object, number: number) => {
    const output = [
      {
        type: 'message',
        id: `msg_${number}`,
        role: 'assistant',
        content: [{ type: 'output_text', text: `Answer ${number}` }],
      },
    ];
    return (await begin({ instructions: 'Be brief.', ...body }, { protocol: 'openai-responses' })).end({
      id: `resp_${number}`,
      output,
    });
  };
  const id = await ask({ input: 'One' }, 1);
  await ask({ input: [user('One'), { type: 'item_reference', id: 'msg_1' }, user('Two')] }, 2);
  await ask({ previous_response_id: 'resp_2', input: 'Three' }, 3);
  await ask({ previous_response_id: 'resp_1', input: 'Other' }, 4);
  expect(windowLines(reader(id), 5)).toHaveLength(7);
  expect(windowLines(reader(id))).toEqual([
    'system: Be brief.',
    'prompt: One',
    'reply: Answer 1',
    'prompt: Other',
    'reply: Answer 4',
  ]);
  const sealed = (text: string) => ({ type: 'compaction', encrypted_content: text });
  await ask({ input: [user('One'), sealed('first'), user('Five')] }, 5);
  await ask({ input: [user('One'), sealed('first'), user('Five'), assistant('Answer 5'), user('Six')] }, 6);
  await ask({ input: [user('One'), sealed('second'), user('Seven')] }, 7);
  expect(
    reader(id)
      .compactions()
      .map(({ summaryState }) => summaryState),
  ).toEqual(['encrypted', 'encrypted']);
});

test('Chat: a system prompt that changes at each call is exact, and the tools are stored once', async () => {
  const { begin, store, reader } = recording();
  const tools = [{ type: 'function', function: { name: 'read', description: 'Reads a file, at length.' } }];
  const messages: object[] = [];
  let id = '';
  for (const hour of [1, 2, 3]) {
    messages.push(user(`Question ${hour}`));
    const call = await begin(
      { tools, messages: [{ role: 'system', content: `It is ${hour}.` }, ...messages] },
      { protocol: 'openai-chat' },
    );
    id = await call.end({ choices: [{ message: assistant(`Answer ${hour}`) }] });
    messages.push(assistant(`Answer ${hour}`));
  }
  expect([1, 3, 5].map((step) => windowLines(reader(id), step).slice(0, 2))).toEqual(
    [1, 2, 3].map((hour) => [`system: It is ${hour}.`, `system: ${JSON.stringify(tools[0])}`]),
  );
  expect(store.db.prepare("SELECT count(*) FROM preambles WHERE body LIKE '%at length%'").pluck().get()).toBe(
    1,
  );
});

test('half a reply is kept, and is in no window', async () => {
  const { begin, reader } = recording();
  const { end } = await begin({ system: 'You keep a shop.', messages: [user('Hello.')] });
  const half = events({
    type: 'content_block_start',
    index: 0,
    content_block: { type: 'text', text: 'Hal' },
  });
  const id = await end('', {
    bytes: gzipSync(half).subarray(0, -8),
    encoding: 'gzip',
    broken: 'The reply broke off.',
  });
  expect(reader(id).readStep(1)).toMatchObject({ sent: false, blocks: [{ text: 'Hal' }] });
  expect(windowLines(reader(id))).toEqual([SYSTEM, 'prompt: Hello.']);
  expect(reader(id).events(['request-failed'])).toMatchObject([{ message: 'The reply broke off.' }]);
});

test('a reply that overtakes another follows its own request', async () => {
  const { id, begin, reader } = await shop(CLAUDE);
  const ask = (prompt: string) =>
    begin({ system: 'You keep a shop.', messages: [...HISTORY, user(prompt)] }, CLAUDE);
  const [slow, quick] = [await ask('Slow?'), await ask('Quick?')];
  await quick.end('', { bytes: brotliCompressSync('{"content":"Quick."}'), encoding: 'br' });
  await slow.answer('Slow.');
  expect([10, 11].map((step) => windowLines(reader(id), step).slice(-2))).toEqual([
    ['prompt: Quick?', 'reply: Quick.'],
    ['prompt: Slow?', 'reply: Slow.'],
  ]);
});

test('a key is not stored, even where a tool or an error repeats it', async () => {
  const { begin, store } = recording();
  const credentials = ['a-key-that-is-long-enough', 'short-key'];
  const call = await begin({ messages: [user(`KEY is ${credentials[0]}`)] }, { credentials });
  await call.end({ error: { message: 'The key short-key is wrong.' } }, { status: 401 });
  const stored = storedBytes(store.folder);
  expect(
    [...credentials, 'KEY is [masked key]', '[masked key] is wrong'].map((text) => stored.includes(text)),
  ).toEqual([false, false, true, true]);
});

test('whatever an agent does to its history, each window is its request', async () => {
  const line = ({ role, content }) =>
    typeof content === 'string'
      ? content
      : (content[0].content ?? `read ${JSON.stringify(content[0].input)}`) || role;
  const edit = fc.record({
    how: fc.constantFrom('keep', 'keep', 'cut', 'replace', 'insert', 'move', 'back'),
    at: fc.nat(),
    length: fc.nat(5),
    works: fc.boolean(),
  });
  const property = fc.asyncProperty(
    fc.array(edit, { minLength: 6, maxLength: 10 }),
    fc.boolean(),
    async (edits, isNamed) => {
      const { call, reader } = recording(Store.temporary());
      const earlier: any[][] = [];
      let history: any[] = [user('Go on.')];
      const checks: [id: string, step: number, lines: string[]][] = [];
      for (const [turn, { how, at, length, works }] of edits.entries()) {
        const place = at % history.length;
        const old = history[place];
        if (how === 'cut') history = history.toSpliced(place, length);
        if (how === 'insert') history = history.toSpliced(place, 0, user(`Summary of the chat ${length}`));
        if (how === 'move') history = [old, ...history.toSpliced(place, 1)];
        if (how === 'back') history = earlier[at % earlier.length] ?? history;
        if (how === 'replace')
          history = history.with(
            place,
            old.content[0].tool_use_id
              ? result(old.content[0].tool_use_id, 'x'.repeat(1 + length * 20))
              : { ...old, content: 'Done.' },
          );
        if (history.length === 0) history = [user('Go on.')];
        const answer = works ? reads(`file${turn}`) : 'Done.';
        const id = await call(history, answer, {}, isNamed ? CLAUDE : {});
        earlier.push(history);
        checks.push([id, reader(id).session.steps - 1, history.map(line)]);
        history = [...history, assistant(answer), works ? result(`file${turn}`) : user('Go on.')];
      }
      for (const [id, step, lines] of checks)
        expect(
          windowLines(reader(id), step)
            .slice(1, -1)
            .map((text) => text.replace(/^\S+ /, '')),
        ).toEqual(lines);
    },
  );
  await fc.assert(property, { seed: 17, numRuns: sized(30, 500) });
}, 600_000);

test("a summary that is a resumed session's first call starts that session, in its own project", async () => {
  const { store, clock, call, sessions } = recording(undefined, undefined, '/shop');
  const first = await call(
    [user('Count the stock of tea.')],
    'Nine tins.',
    {},
    { headers: { 'user-agent': 'pi/1' } },
  );
  const barn = recording(store, clock, '/barn');
  const summarizing = { system: 'You are a context summarization assistant.' };
  const second = await barn.call([user('[User]: Count the stock of tea.')], 'Hay was counted.', summarizing);
  expect(second).not.toBe(first);
  expect(sessions().find(({ id }) => id === second)?.project).toBe('/barn');
});

test.each([
  ['x-memscope-session', { 'x-memscope-forked-from': 'first' }, 'first'],
  ['session-id', {}, null],
])('a fork of pi that is named by %s is a session of its own', async (name, more, parentId) => {
  const { call, sessions } = recording();
  const from = (headers: object) => ({ headers: { 'user-agent': 'pi/1', ...headers } });
  await call([user('Count the tea.')], 'Nine tins.', {}, from({ [name]: 'first' }));
  const history = [user('Count the tea.'), assistant('Nine tins.'), user('And the coffee?')];
  await call(history, 'Four bags.', {}, from({ [name]: 'second', ...more }));
  expect(sessions().sort((a, b) => a.id.localeCompare(b.id))).toMatchObject([
    { id: 'first', userPrompts: 1 },
    { id: 'second', parentId },
  ]);
});
