// An agent whose memory Memscope keeps. It answers each line of its input, with one tool: read_file.
//
//   memscope serve &
//   MODEL_URL=http://127.0.0.1:11434/v1 MODEL=qwen3 BUDGET=8000 REVIEW=always node agent-loop.mjs
//
// MODEL_URL is any OpenAI-compatible endpoint; MODEL_API_KEY is sent to it if set.
import { readFile, realpath } from 'node:fs/promises';
import { sep } from 'node:path';
import { createInterface } from 'node:readline';
import { connect } from 'memscope/client';

const { MODEL_URL, MODEL, MODEL_API_KEY, BUDGET = '32000', REVIEW = 'manual-only', SESSION } = process.env;
if (!MODEL_URL || !MODEL) throw new Error('Set MODEL_URL and MODEL.');

const READ_FILE = {
  name: 'read_file',
  description: 'Reads a text file in the working folder.',
  parameters: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
};
const TOO_LONG = /context_length_exceeded|exceed_context_size|prompt is too long/;

const memscope = connect();
const session = await memscope.session({
  id: SESSION,
  agent: 'Example agent',
  model: MODEL,
  project: process.cwd(),
  settings: { budgetTokens: Number(BUDGET), review: REVIEW },
});
if (session.isNew) {
  const { user, memory } = await memscope.notes();
  const content = ['You answer questions about the files in one folder.', ...user, ...memory].join('\n');
  await session.append({ role: 'system', content });
}

for await (const line of createInterface({ input: process.stdin })) {
  if (line.trim() !== '') console.log(await answer(line));
}
await session.end();

async function answer(prompt) {
  await session.append({ role: 'user', content: prompt });
  for (;;) {
    const { choices, usage } = await callModel();
    const { message } = choices[0];
    await session.append({ ...message, usage, model: MODEL });
    if (!message.tool_calls?.length) return message.content;
    for (const call of message.tool_calls) {
      const content = await readInFolder(call.function.arguments).catch((error) => `Error: ${error.message}`);
      await session.append({ role: 'tool', tool_call_id: call.id, content });
    }
  }
}

async function callModel(hasOverflowed = false) {
  // This compacts if the session has reached its trigger, and waits for any review.
  const { messages, compaction } = await session.window();
  if (compaction) console.error(compaction.message);
  const response = await fetch(`${MODEL_URL}/chat/completions`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...(MODEL_API_KEY && { authorization: `Bearer ${MODEL_API_KEY}` }),
    },
    body: JSON.stringify({ model: MODEL, messages, tools: [{ type: 'function', function: READ_FILE }] }),
  });
  if (response.ok) return response.json();

  const refusal = await response.text();
  if (hasOverflowed || !TOO_LONG.test(refusal))
    throw new Error(`The model answered ${response.status}: ${refusal}`);
  const { outcome, message } = await session.compact({ trigger: 'overflow' });
  if (outcome !== 'committed') throw new Error(`The prompt is too long. ${message}`);
  console.error(message);
  return callModel(true);
}

async function readInFolder(toolArguments) {
  const path = await realpath(JSON.parse(toolArguments).path);
  if (!path.startsWith(process.cwd() + sep)) throw new Error('That file is outside the working folder.');
  return readFile(path, 'utf8');
}
