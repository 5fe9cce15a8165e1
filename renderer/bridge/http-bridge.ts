import { type Bridge, calls, type OutputOf, type Push } from '../../shared/api/contract';
import { LOOPBACK } from '../../shared/api/loopback';
import type { Reply } from '../../shared/model/errors';
import { useConnection } from './connection';
import { fewAtOnce } from './few-at-once';
import { followPushes } from './push-stream';
import { adoptToken, request } from './request';

const FIRST_CONNECTION_WAIT_MS = 2000;
/** A browser opens six connections to a server. Calls that queue behind one slow analysis must not take them all. */
const ANALYSIS_CONNECTIONS = 3;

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

  const inTurn = fewAtOnce(ANALYSIS_CONNECTIONS);
  return {
    async call(name, input) {
      await listening;
      const send = (): Promise<Reply<OutputOf<typeof name>>> =>
        request('POST', `${LOOPBACK.calls}/${name}`, input);
      return calls[name].group === 'analysis' ? inTurn(send) : send();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    pathOf: () => null,
  };
}
