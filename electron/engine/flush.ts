import { messageOf } from '../../shared/model/errors';
import { type EngineContext, recordWarning } from './context';
import { withinDeadline } from './deadline';
import type { FlushRequest } from './flush-hook';
import type { LiveWindow } from './live-window';

/** Resolves to why it failed, or to null. */
export async function runFlush(
  context: EngineContext,
  live: LiveWindow,
  reason: FlushRequest['reason'],
  signal: AbortSignal,
): Promise<string | null> {
  const { flush } = context;
  if (!flush) return null;
  const request = { sessionId: live.session.id, messages: live.messages.map(({ step }) => step), reason };
  try {
    await withinDeadline(context, live, signal, (inner) => flush.flush({ ...request, signal: inner }));
    return null;
  } catch (error) {
    signal.throwIfAborted();
    const message = `No notes were saved to Memory: ${messageOf(error)}`;
    recordWarning(context, live.session.id, { reason: 'flush-failed', message, tokens: null });
    return message;
  }
}
