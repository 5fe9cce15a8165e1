import { getProxyForUrl } from 'proxy-from-env';
import { Agent, type Dispatcher, ProxyAgent } from 'undici';
import { MemscopeError } from '../../shared/model/errors';
import { type HeaderList, isLoopbackHost, passedOn } from './headers';

/** A reply on its way to the agent. */
export interface Reply {
  status: number;
  headers: HeaderList;
  /** Still compressed, if the headers say so. To throw is to drop the connection. */
  body: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;
}

export interface Outgoing {
  method: string;
  /** The path and query that the agent asked for. */
  target: string;
  headers: HeaderList;
  body: Buffer | AsyncIterable<Buffer> | null;
  signal: AbortSignal;
}

/** The agent has its own time limits, and its cancel reaches us. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };

/** The one address to which a proxy forwards. */
export class Upstream {
  readonly url: URL;
  private readonly dispatcher: Dispatcher;

  constructor(address: string) {
    this.url = parseUpstream(address);
    // The agent would have gone through the network's own proxy too.
    const uri = isLoopbackHost(this.url.host) ? '' : getProxyForUrl(this.url.href);
    this.dispatcher = uri ? new ProxyAgent({ uri, ...PATIENT }) : new Agent(PATIENT);
  }

  /** Resolves with the reply's headers. A redirect is a reply like any other. */
  async send({ method, target, headers, body, signal }: Outgoing): Promise<Reply> {
    const reply = await this.dispatcher.request({
      origin: this.url.origin,
      path: pathAt(this.url, target),
      method: method as Dispatcher.HttpMethod,
      headers: passedOn(headers, ['host', 'expect', 'x-memscope-session', 'x-memscope-forked-from']).flat(),
      body: body as Dispatcher.RequestOptions['body'],
      signal,
    });
    const received = Object.entries(reply.headers).flatMap(([name, values = []]) =>
      [values].flat().map((value): [string, string] => [name, Buffer.from(value).toString('latin1')]),
    );
    return { status: reply.statusCode, headers: passedOn(received), body: reply.body };
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }
}

export function pathAt({ href, pathname, search }: URL, target: string): string {
  // The AI SDK adds the version by itself only when it is given this very address.
  const version = href === 'https://api.anthropic.com/' && target.startsWith('/messages') ? '/v1' : '';
  const query = search && `${target.includes('?') ? '&' : '?'}${search.slice(1)}`;
  return pathname.replace(/\/+$/, '') + version + target + query;
}

/** The messages do not repeat the address, which can hold a key. */
function parseUpstream(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    const example = 'such as https://api.anthropic.com';
    throw new MemscopeError('bad-input', `The upstream must be an http or https address, ${example}.`);
  }
  if (url.username || url.password)
    throw new MemscopeError('bad-input', 'The upstream cannot hold a password. Have the agent send its key.');
  return url;
}
