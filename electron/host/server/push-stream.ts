import { LOOPBACK } from '../../../shared/api/loopback';
import type { Subscribe } from '../context';

/** A page this far behind is cut off. It then connects again and asks for what it shows. */
const MAX_BACKLOG_BYTES = 16 * 1024 * 1024;

/** One push a line, for as long as the reader stays. */
export function pushStream(subscribe: Subscribe): ReadableStream<Uint8Array> {
  let stop = (): void => {};
  return new ReadableStream<Uint8Array>(
    {
      start(stream) {
        const write = (line: string): void => {
          stream.enqueue(Buffer.from(`${line}\n`));
          if ((stream.desiredSize ?? 0) > 0) return;
          stop();
          stream.close();
        };
        const unsubscribe = subscribe((push) => write(JSON.stringify(push)));
        const heartbeat = setInterval(() => write(''), LOOPBACK.heartbeatMs).unref();
        stop = () => {
          unsubscribe();
          clearInterval(heartbeat);
        };
        write('');
      },
      cancel: () => stop(),
    },
    new ByteLengthQueuingStrategy({ highWaterMark: MAX_BACKLOG_BYTES }),
  );
}
