import { type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { messageOf, type Reply } from '../../shared/model/errors';
import { storeFolder } from '../store/store';
import { readDiscovery } from '../support/discovery';
import { asObject, isObject } from '../support/json';

export interface ConnectOptions {
  /** The store's folder. By default `MEMSCOPE_STORE`, or else the app's own. */
  store?: string;
  /** In place of a store: where the server is, as through a tunnel. */
  server?: { url: string; token: string };
}

export class MemscopeClientError extends Error {
  /** Such as `bad-input`, `not-found`, `conflict` or `disconnected`. */
  readonly kind: string;

  constructor(kind: string, message: string, options?: { cause: unknown }) {
    super(message, options);
    this.name = 'MemscopeClientError';
    this.kind = kind;
  }
}

interface Sending {
  /** Without one, it is a GET. */
  body?: object;
  /** Sending it twice does no harm, so it is tried again after a passing fault. */
  repeatable?: boolean;
  signal?: AbortSignal | undefined;
}

const RETRY_DELAYS_MS = [200, 800, 2000, 5000];
const PASSING_FAULTS = ['disconnected', 'store-busy', 'worker-crashed'];

export class Connection {
  readonly #options: ConnectOptions;

  constructor(options: ConnectOptions) {
    this.#options = options;
    this.#server();
  }

  async send<Value>(path: string, sending: Sending): Promise<Value> {
    const { repeatable, signal } = sending;
    for (const delayMs of repeatable ? RETRY_DELAYS_MS : []) {
      try {
        return await this.#sendOnce(path, sending);
      } catch (error) {
        if (!(error instanceof MemscopeClientError && PASSING_FAULTS.includes(error.kind))) throw error;
        await setTimeout(delayMs, undefined, { signal });
      }
    }
    return this.#sendOnce(path, sending);
  }

  /** Looked up for every request, since a restart changes the token and perhaps the port. */
  #server(): { url: string; token: string } {
    const folder = storeFolder(this.#options.store);
    const server = this.#options.server ?? readDiscovery(folder);
    if (server) return server;
    throw new MemscopeClientError(
      'disconnected',
      `No Memscope is serving the store in ${folder}. Run "memscope serve", or let the desktop app accept agent connections.`,
    );
  }

  /** Not `fetch`, which gives up after five minutes: a review can take longer. */
  async #sendOnce<Value>(path: string, { body, signal }: Sending): Promise<Value> {
    const { url, token } = this.#server();
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    // Outside the `try`: a body that cannot be written is the caller's fault, and no reason to try again.
    const text = body && JSON.stringify(body);
    const outgoing = request(new URL(path, url), { method: body ? 'POST' : 'GET', headers, signal });
    let reply: Reply<Value>;
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        outgoing.on('response', resolve).on('error', reject).end(text);
      });
      const answer = asObject(await json(response));
      if (answer.ok !== true && !(answer.ok === false && isObject(answer.error)))
        throw new Error(`another program answered, with status ${response.statusCode}`);
      reply = answer as Reply<Value>;
    } catch (cause) {
      signal?.throwIfAborted();
      throw new MemscopeClientError(
        'disconnected',
        `Memscope at ${url} did not answer: ${messageOf(cause)}`,
        { cause },
      );
    }
    if (reply.ok) return reply.value;
    throw new MemscopeClientError(reply.error.kind, reply.error.message);
  }
}
