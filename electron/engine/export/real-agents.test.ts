import { execFile } from 'node:child_process';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '../../host/testing/sandbox';
import { SessionReader } from '../../store/session-reader';
import { thisMachine } from '../../support/machine';
import { hasSamples, importSample } from '../../testing/stores';
import { Engine } from '../engine';
import { systemEnvironment } from '../environment';
import { exportWindow } from './export-window';

/** A folder in which `npm install @anthropic-ai/claude-code @mariozechner/pi-coding-agent` was run. */
const AGENTS = process.env.MEMSCOPE_REAL_AGENTS ?? '';

const STREAM = [
  {
    type: 'message_start',
    message: {
      id: 'msg_1',
      role: 'assistant',
      model: 'scripted',
      content: [],
      usage: { input_tokens: 9, output_tokens: 0 },
    },
  },
  { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
  { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Going on.' } },
  { type: 'content_block_stop', index: 0 },
  { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 3 } },
  { type: 'message_stop' },
];

async function streamingModel() {
  const sent: any[] = [];
  const server = createServer(async (request, response) => {
    if (!/^\/v1\/messages(\?|$)/.test(request.url!)) return void response.writeHead(404).end();
    sent.push(await json(request));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(STREAM.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, sent };
}

function textsOf(content: any): string[] {
  if (typeof content === 'string') return [content.trim()];
  if (Array.isArray(content)) return content.flatMap(textsOf);
  return textsOf(content.type === 'tool_use' ? content.id : (content.text ?? content.content ?? ''));
}

describe.skipIf(!AGENTS || !hasSamples).each(['pi', 'claude-code'] as const)('the real %s', (format) => {
  test.each(['claude-code/micro-compact.jsonl', 'pi/two-compactions.jsonl', 'codex/compact.jsonl'])(
    'goes on from %s, compacted, and sends its model the whole window in order',
    async (sample) => {
      const sandbox = createSandbox();
      onTestFinished(() => sandbox.remove());
      const { store, session } = await importSample(sample);
      const engine = new Engine(await systemEnvironment(store, thisMachine()));
      const fork = engine.fork(session.id, Math.floor(session.steps / 2));
      expect((await engine.compact(fork)).outcome).toBe('committed');
      const reader = new SessionReader(store, fork);
      reader.session.project = sandbox.home;
      const { filename, text } = exportWindow(reader, format);
      sandbox.write(filename, text);
      const file = `./${filename}`;

      const { url, sent } = await streamingModel();
      const provider = {
        baseUrl: url,
        api: 'anthropic-messages',
        apiKey: 'none',
        models: [{ id: 'scripted', contextWindow: 1e6 }],
      };
      sandbox.write('.pi/agent/models.json', JSON.stringify({ providers: { local: provider } }));
      sandbox.write('.pi/agent/settings.json', '{"defaultProvider":"local","defaultModel":"scripted"}');
      const [program, ...args] =
        format === 'pi' ? ['pi', '--offline', '--no-tools', '--session', file] : ['claude', '--resume', file];
      const env = {
        PATH: process.env.PATH,
        HOME: sandbox.home,
        TMPDIR: sandbox.env.TMPDIR,
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: 'none',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      };
      const options = { env, cwd: sandbox.home, timeout: 50_000 };
      const run = promisify(execFile)(
        join(AGENTS, 'node_modules/.bin', program!),
        [...args, '-p', 'Go on.'],
        options,
      );
      run.child.stdin?.end();
      expect((await run).stdout).toContain('Going on.');

      expect(sent.at(-1).model).toMatch(/^(scripted|claude)/);
      const asked = textsOf(sent.at(-1).messages).join('\n');
      const saved = JSON.parse(exportWindow(reader, 'openai').text).filter(({ role }) => role !== 'system');
      let at = 0;
      for (const part of saved.flatMap(({ content, tool_calls = [] }) => [
        ...textsOf(content ?? ''),
        ...tool_calls.map(({ id }) => id),
      ])) {
        at = asked.indexOf(part, at);
        expect(at, part.slice(0, 300)).not.toBe(-1);
      }
    },
  );
});
