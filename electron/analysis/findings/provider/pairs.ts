import type { StepInfo } from '../../../../shared/model/step';
import type { BlockEntry } from '../../../../shared/model/window';

type Half = BlockEntry & { line: number | null };

export interface Pair {
  callId: string;
  tool: string;
  call: Half;
  result: Half;
}

/** In the order of the results. An id can be used again, so a result answers the latest call that has it. */
export function* pairsIn(steps: Iterable<StepInfo>): Generator<Pair> {
  const open = new Map<string, Omit<Pair, 'result'>>();
  for (const { step, blocks, sent } of steps) {
    for (const [block, { kind, callId, tool = 'tool', line }] of sent ? blocks.entries() : []) {
      if (!callId) continue;
      if (kind === 'tool-call') open.set(callId, { callId, tool, call: { step, block, line } });
      const asked = kind === 'tool-result' && open.get(callId);
      if (asked && open.delete(callId)) yield { ...asked, result: { step, block, line } };
    }
  }
}
