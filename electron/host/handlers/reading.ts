import { SessionReader } from '../../store/session-reader';
import type { HostContext } from '../context';

/** A handler that sees one state of one session, whatever an import commits meanwhile. */
export function reading<Input extends { id: string }, Output>(
  read: (reader: SessionReader, input: Input, context: HostContext) => Output,
): (input: Input, context: HostContext) => Output {
  return (input, context) =>
    context.store.read(() => read(new SessionReader(context.store, input.id), input, context));
}
