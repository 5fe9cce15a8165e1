import { MemscopeError } from '../../../shared/model/errors';
import type { NotesFlushed } from '../../../shared/model/memory';
import { readMessages } from '../../engine/live-window';
import { storedHelpers } from '../../memory/helpers';
import { flushNotes } from '../../memory/notes/flush';
import { SessionReader } from '../../store/session-reader';
import type { JobDefinition } from '../context';

export default {
  kind: 'flush',
  async run({ id, step }, { store, machine, signal }) {
    const helpers = await storedHelpers(store, machine);
    const reader = new SessionReader(store, id);
    const messages = readMessages(reader, reader.window(step), helpers.count, 1).map(
      (message) => message.step,
    );
    const flush = await flushNotes(helpers, { sessionId: id, messages, trigger: 'request', signal });
    if (flush.error !== null) throw new MemscopeError(signal.aborted ? 'cancelled' : 'refused', flush.error);
    return flush;
  },
} satisfies JobDefinition<{ id: string; step?: number }, NotesFlushed>;
