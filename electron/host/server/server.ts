import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { LOOPBACK } from '../../../shared/api/loopback';
import { MemscopeError, messageOf } from '../../../shared/model/errors';
import { toFailure } from '../../store/failures';
import { type Discovery, writeDiscovery } from '../../support/discovery';
import type { Bundle } from '../bundle';
import { createDoor } from '../door';
import type { Host } from '../host';
import { type AppParts, createApp } from './app';
import { browserShell } from './browser-shell';
import { createUploads } from './uploads';

export interface ServerOptions {
  host: AppParts['host'] & Pick<Host, 'storeFolder'>;
  bundle: Bundle;
  /** Without one, the usual port if it is free, and otherwise any. */
  port?: number;
  launchJobId?: string | null;
}

export interface LoopbackServer {
  url: string;
  token: string;
  /** What a person opens: the address with its token. */
  pageUrl: string;
  close(): Promise<void>;
}

const ADDRESS = '127.0.0.1';
/** The same origin each time lets a browser remember the theme and the panes, and a tunnel stay as it is. */
const USUAL_PORT = 6367;

export async function startServer({
  host,
  bundle,
  port,
  launchJobId = null,
}: ServerOptions): Promise<LoopbackServer> {
  // A large upload through a slow tunnel may take any time.
  const server = createServer({ requestTimeout: 0, headersTimeout: 60_000 });
  if (port === undefined) await listen(server, USUAL_PORT).catch(() => listen(server, 0));
  else await listen(server, port);

  const url = `http://${ADDRESS}:${(server.address() as AddressInfo).port}`;
  const token = randomBytes(24).toString('hex');
  const uploads = createUploads();
  let withdrawDiscovery = (): void => {};
  const close = async (): Promise<void> => {
    withdrawDiscovery();
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
    await uploads.removeAll();
  };

  try {
    const door = createDoor(host, browserShell(host.storeFolder, url, launchJobId));
    const app = createApp({ host, door, bundle, uploadRoutes: uploads.routes, token });
    // Electron's protocol handler needs the real `Response`, which the adapter would replace.
    server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));
    withdrawDiscovery = announce(host.storeFolder, { url, token, pid: process.pid });
  } catch (error) {
    await close();
    throw error;
  }
  return { url, token, pageUrl: `${url}/?${LOOPBACK.tokenParameter}=${token}`, close };
}

/** On a full disk the app is still of use, not least to delete something. */
function announce(storeFolder: string, discovery: Discovery): () => void {
  try {
    return writeDiscovery(storeFolder, discovery);
  } catch (error) {
    console.error(`memscope: Agents will not find this server by themselves. ${toFailure(error).message}`);
    return () => {};
  }
}

async function listen(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, ADDRESS), 'listening');
  } catch (cause) {
    const isTaken = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const fault = isTaken ? 'is in use' : `cannot be opened (${messageOf(cause)})`;
    throw new MemscopeError('bad-input', `Port ${port} ${fault}: choose another with --port.`, { cause });
  }
}
