import { messageOf } from '../../shared/model/errors';
import { type EngineContext, recordEvent } from './context';
import { withinDeadline } from './deadline';
import type { FlushRequest } from './flush-hook';
import type { LiveWindow } from './live-window';

export async function runFlush(
  context: EngineContext,
  live: LiveWindow,
  reason: FlushRequest['reason'],
  signal: AbortSignal,
): Promise<void> {
  const { flush } = context;
  if (!flush) return;
  const request = { sessionId: live.session.id, messages: live.messages.map(({ step }) => step), reason };
  try {
    await withinDeadline(context, live, signal, (inner) => flush.flush({ ...request, signal: inner }));
  } catch (error) {
    signal.throwIfAborted();
    recordEvent(context, live.session.id, {
      type: 'compaction-warning',
      reason: 'flush-failed',
      message: `The notes could not be flushed: ${messageOf(error)}`,
      tokens: null,
    });
  }
}
