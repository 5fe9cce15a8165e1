import type { Bridge, Push } from '../../shared/api/contract';
import { LOOPBACK } from '../../shared/api/loopback';
import { useConnection } from './connection';
import { followPushes } from './push-stream';
import { adoptToken, request } from './request';

const FIRST_CONNECTION_WAIT_MS = 2000;

export function createHttpBridge(): Bridge {
  adoptToken();
  const listeners = new Set<(push: Push) => void>();
  const deliver = (push: Push): void => {
    for (const listener of listeners) listener(push);
  };

  // Calls wait for the stream, or a quick job could end before anybody listens for it.
  const listening = new Promise<void>((resolve) => {
    setTimeout(resolve, FIRST_CONNECTION_WAIT_MS);
    followPushes((event) => {
      if ('push' in event) return deliver(event.push);
      useConnection.setState(event.state);
      resolve();
    });
  });

  return {
    call: (name, input) => listening.then(() => request('POST', `${LOOPBACK.calls}/${name}`, input)),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    pathOf: () => null,
  };
}
