import type { HostCallName, InputOf, OutputOf } from '../../shared/api/contract';
import type { HostContext } from './context';
import { dispatch } from './dispatch';
import { handlers } from './handlers';

/** Checks the input as a door would, and runs the handler. Throws what the handler throws. */
export function callLocal<Name extends HostCallName>(
  context: HostContext,
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  return dispatch(handlers, name, input, context) as Promise<OutputOf<Name>>;
}
