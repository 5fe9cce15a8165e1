import type { MemoryEvent } from '../../../shared/model/memory';
import type { Session } from '../../../shared/model/session';
import { writeSession } from '../../store/session-recorder';
import { requireSession } from '../../store/sessions';
import type { Store } from '../../store/store';

export function takesEvents({ origin }: Session): boolean {
  return origin !== 'imported' && origin !== 'demo';
}

/** A read-only session stays as it is: what was saved from it stands in the notes' history alone. */
export function addMemoryEvent(store: Store, sessionId: string, event: MemoryEvent, time: number): void {
  if (!takesEvents(requireSession(store, sessionId).session)) return;
  writeSession(store, sessionId, (writer) => writer.addEvent(event, { time }));
}
