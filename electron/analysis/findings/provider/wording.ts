import { oneLine } from '../../../support/text';
import type { Fault } from './scan';

export function faultText({ kind, tool, callId = '' }: Fault): string {
  const id = oneLine(callId, 80);
  const call = `The ${oneLine(tool ?? 'tool', 80)} call ${id}`;
  return {
    'no-call': `The tool result for ${id} follows no call that waits for it`,
    'no-result': `${call} has no result`,
    separated: `${call} is separated from its result by another message`,
    empty: 'A text block is empty',
    blank: 'A text block holds only white space',
  }[kind];
}

export function refusedText(count: number): string {
  return count === 1 ? 'A request was refused' : `${count} requests in a row were refused`;
}
