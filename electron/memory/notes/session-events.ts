import { type MemoryEvent, takesEvents } from '../../../shared/model/memory';
import { writeSession } from '../../store/session-recorder';
import { requireSession } from '../../store/sessions';
import type { Store } from '../../store/store';

/** A read-only session takes no event. Only its revision rises, so that its loss list is made anew. */
export function addMemoryEvent(store: Store, sessionId: string, event: MemoryEvent, time: number): void {
  const { session } = requireSession(store, sessionId);
  writeSession(store, sessionId, (writer) => {
    if (takesEvents(session)) writer.addEvent(event, { time });
  });
}
