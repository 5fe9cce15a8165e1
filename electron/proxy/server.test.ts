import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { buffer, json, text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import type { ReceivedReply, SentRequest } from './recorder';
import { startProxy } from './server';
import { behindProxy } from './testing/servers';

function listener() {
  const [requests, replies] = [[] as SentRequest[], [] as ReceivedReply[]];
  const begin = (request: SentRequest) => {
    requests.push(request);
    return { sessionId: Promise.resolve('s1'), end: (reply: ReceivedReply) => replies.push(reply) };
  };
  return { requests, replies, recorder: { begin } };
}

describe.each([
  ['without an interceptor', undefined],
  ['with an interceptor that passes', async () => null],
])('%s', (_name, intercept) => {
  test('bytes, statuses and headers pass unchanged, and the recorder gets no key', async () => {
    const packed = gzipSync('{"error":{"message":"Slow down."}}');
    const { recorder, requests } = listener();
    const sent = { 'retry-after': '7', 'content-encoding': 'gzip', 'set-cookie': ['a=1', 'b=2'] };
    const { send, arrived, upstream } = await behindProxy(
      (response) => response.writeHead(429, sent).end(packed),
      { recorder, intercept },
      '/base/',
    );
    const body = `{ "odd" :  "spacing é ${'x'.repeat(300_000)}" }`;
    const headers = { 'X-Api-Key': 'k', 'X-Own': 'v', 'X-Memscope-Session': 's1' };
    const reply = await send('/v1/messages?beta=true&key=in-query', body, headers);
    expect([reply.statusCode, reply.headers, await buffer(reply)]).toMatchObject([429, sent, packed]);
    const [{ request, body: bytes }] = arrived;
    expect(bytes.toString()).toBe(body);
    expect(request.url).toBe('/base/v1/messages?beta=true&key=in-query');
    expect({ ...request.headers }).toEqual({
      host: new URL(upstream).host,
      connection: 'keep-alive',
      'content-length': `${bytes.length}`,
      'x-api-key': 'k',
      'x-own': 'v',
    });
    expect(requests).toMatchObject([{ path: '/v1/messages', credentials: ['k', 'in-query'] }]);
    expect(bytes.equals(requests[0].bytes)).toBe(true);
    expect(requests[0].headers).not.toHaveProperty('x-api-key');
  });

  test('a cancel reaches an upstream that hangs', async () => {
    const { recorder, replies } = listener();
    const cancel = new AbortController();
    const closed = vi.fn();
    const hang = (response: ServerResponse) => {
      response.on('close', closed);
      cancel.abort();
    };
    const { send } = await behindProxy(hang, { recorder, intercept });
    await expect(send('/v1/messages', '{}', {}, cancel.signal)).rejects.toThrow();
    await vi.waitFor(() => expect(closed).toHaveBeenCalled());
    expect(replies).toMatchObject([{ status: null, broken: 'The agent cancelled the call.' }]);
  });
});

test('each part of a stream arrives before the next is sent, and a cancel ends it', async () => {
  let open!: ServerResponse;
  const { send } = await behindProxy((response) => {
    open = response;
    response.flushHeaders();
  });
  const reply = await send('/v1/responses');
  for (const part of ['data: 1\n\n', 'data: ']) {
    open.write(part);
    expect(`${await once(reply, 'data')}`).toBe(part);
  }
  reply.destroy();
  await once(open, 'close');
  expect(open.writableFinished).toBe(false);
});

test('a stream that drops is dropped for the agent too, after what was sent', async () => {
  const { send } = await behindProxy((response) => response.write('data: 1\n\n', () => response.destroy()));
  const reply = await send('/v1/chat/completions');
  let received = '';
  reply.on('data', (chunk) => {
    received += chunk;
  });
  expect(await once(reply, 'error')).toMatchObject([{ code: 'ECONNRESET' }]);
  expect(received).toBe('data: 1\n\n');
});

test('an upstream that does not answer gives 502, and a redirect is not followed', async () => {
  const { send, baseUrl, arrived } = await behindProxy((response, _body, { method }) =>
    method === 'POST' ? response.destroy() : response.writeHead(307, { location: '/elsewhere' }).end(),
  );
  const reply = await send('/v1/messages?key=in-query');
  expect(reply.statusCode).toBe(502);
  expect(await text(reply)).toMatch(/^(?!.*in-query).*got no reply from http:\/\/127/);
  expect((await fetch(`${baseUrl}/v1/models`, { redirect: 'manual' })).status).toBe(307);
  expect(arrived.map(({ request }) => request.url)).toEqual(['/v1/messages?key=in-query', '/v1/models']);
});

test('web pages, other addresses and WebSockets are refused', async () => {
  const { send, arrived } = await behindProxy((response) => response.end());
  const other = await behindProxy((response) => response.end());
  const replies = await Promise.all([
    send('/v1/messages', '{}', { origin: 'https://example.test' }),
    send('/v1/messages', '{}', { origin: 'null' }),
    send('/v1/messages', '{}', { 'sec-fetch-site': 'cross-site' }),
    send('/v1/messages', '{}', { host: 'example.test' }),
    send(`${other.upstream}/v1/messages`),
    send('/v1/responses', '', { connection: 'Upgrade', upgrade: 'websocket' }),
  ]);
  expect(replies.map(({ statusCode }) => statusCode)).toEqual([403, 403, 403, 403, 400, 426]);
  expect(arrived).toEqual([]);
  await send(other.upstream.replace('http:', ''), '{}', { host: new URL(other.upstream).host });
  expect([arrived.length, other.arrived.length]).toEqual([1, 0]);
});

test('an interceptor can change the request and the reply, and its fault stops nothing', async () => {
  const { recorder, replies } = listener();
  const { send, problems } = await behindProxy((response, body) => response.end(body), {
    recorder,
    async intercept(call) {
      if (call.body.fail) throw new Error('No store.');
      const reply = await call.send({ ...call.body, session: await call.sessionId() });
      return { status: 201, headers: [], body: ['[', await text(reply.body as never), ']'] };
    },
  });
  const reply = await send('/v1/messages', gzipSync('{"a":1}'), { 'content-encoding': 'gzip' });
  expect([reply.statusCode, await json(reply)]).toEqual([201, [{ a: 1, session: 's1' }]]);
  expect(`${replies[0].bytes}`).toBe('[{"a":1,"session":"s1"}]');
  expect(await json(await send('/v1/messages', '{"fail":true}'))).toEqual({ fail: true });
  expect(problems).toEqual(['A call is forwarded as it came: No store.']);
});

test.each([
  ['api.example.test', 0, 'must be an http or https address'],
  ['https://name:secret@example.test', 0, 'cannot hold a password'],
  ['http://localhost:8123', 8123, 'its own upstream'],
])('the upstream %s is refused', async (upstream, port, message) => {
  await expect(startProxy({ upstream, port, onProblem() {} })).rejects.toThrow(message);
});
