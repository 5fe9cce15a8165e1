import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { Sandbox } from './sandbox';

/** A piece of a request, read with none of the product's code. `input` is text that the model did not write. */
export type Part =
  | { type: 'system' | 'input' | 'reply' | 'thinking' | 'result'; text: string }
  /** The text of a call is its arguments, and that of a tool is its whole definition, as compact JSON. */
  | { type: 'call' | 'tool'; name: string; text: string };

export interface Request {
  path: string;
  headers: IncomingHttpHeaders;
  body: any;
  parts: Part[];
}

export interface Answer {
  text?: string;
  thinking?: string;
  calls?: { name: string; input: object | string }[];
  /** The least context to report, to set off a compaction. By default, a token for four characters. */
  contextTokens?: number;
  /** The call is no turn of a conversation, but asks for a summary or a title. It is not compared. */
  aside?: boolean;
  /** It answers the command to compact, which the agent has also sent to the model as a prompt. */
  isEcho?: boolean;
}

export interface Call extends Request {
  /** From 1. Ids in the answer are made from it. */
  number: number;
  answer: Answer;
  /** As reported. No two calls report the same, which is how a call is found in the log. */
  contextTokens: number;
}

/** A provider's API. */
export interface Protocol {
  isCall(path: string): boolean;
  partsOf(body: Request['body']): Part[];
  respond(response: ServerResponse, call: Call): void;
}

/** Answers each model call as `script` says, and anything else with 404. */
export async function scriptedServer(
  box: Sandbox,
  protocol: Protocol,
  script: (request: Request) => Answer | Promise<Answer>,
) {
  const calls: Call[] = [];
  const server = createServer(async (incoming, response) => {
    const { url: path = '', method, headers } = incoming;
    // This makes Codex's built-in provider use HTTP.
    if (headers.upgrade) return void response.writeHead(426).end();
    if (method !== 'POST' || !protocol.isCall(path)) return void response.writeHead(404).end();
    const body = JSON.parse(await text(incoming));
    const request = { path, headers, body, parts: protocol.partsOf(body) };
    const answer = await script(request);
    let contextTokens = answer.contextTokens ?? Math.ceil(lengthOf(request.parts) / 4);
    while (calls.some((earlier) => earlier.contextTokens === contextTokens)) contextTokens++;
    const call = { ...request, number: calls.length + 1, answer, contextTokens };
    calls.push(call);
    box.write(`requests/${call.number}.json`, call);
    protocol.respond(response, call);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, calls };
}

function lengthOf(parts: Part[]) {
  return parts.reduce((sum, part) => sum + part.text.length, 0);
}

/** Server-sent events. One with a `type` is named after it. */
export function sendEvents(response: ServerResponse, events: Record<string, unknown>[]) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events)
    response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  response.end();
}
