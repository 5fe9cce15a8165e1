import type { Push } from '../../shared/api/contract';
import { LOOPBACK } from '../../shared/api/loopback';
import type { ConnectionState } from './connection';
import { authorization } from './request';

export type StreamEvent = { push: Push } | { state: ConnectionState };

const RETRY_MS = 1000;
/** A tunnel can die without closing the connection, so a long silence counts as a loss. */
const SILENCE_MS = 3 * LOOPBACK.heartbeatMs;
const CHANNEL = 'memscope.pushes';

/**
 * Follows the server's pushes for as long as the page lives. A browser allows six connections to a
 * server, so the tab that holds the lock reads the stream and passes it on to the other tabs.
 */
export function followPushes(onEvent: (event: StreamEvent) => void): void {
  const tabs = new BroadcastChannel(CHANNEL);
  let ownState: StreamEvent | undefined;
  tabs.onmessage = ({ data }: MessageEvent<StreamEvent | 'hello'>) => {
    if (data !== 'hello') onEvent(data);
    else if (ownState) tabs.postMessage(ownState);
  };
  tabs.postMessage('hello');

  const share = (event: StreamEvent): void => {
    if ('state' in event) ownState = event;
    tabs.postMessage(event);
    onEvent(event);
  };
  void navigator.locks.request(CHANNEL, async () => {
    for (;;) {
      share({ state: await readStream(share).catch(() => 'lost' as const) });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  });
}

/** Resolves with the reason why the stream ended. */
async function readStream(onEvent: (event: StreamEvent) => void): Promise<ConnectionState> {
  const silence = new AbortController();
  const response = await fetch(LOOPBACK.pushes, {
    headers: { authorization: authorization() },
    signal: silence.signal,
  });
  if (!response.ok || !response.body) return response.status === 401 ? 'refused' : 'lost';
  onEvent({ state: 'connected' });

  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (;;) {
    const timer = setTimeout(() => silence.abort(), SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(timer));
    if (done) return 'lost';
    const lines = (unfinished + value).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) if (line) onEvent({ push: JSON.parse(line) as Push });
  }
}
