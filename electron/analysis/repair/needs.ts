import { firstAfter } from '../by-step';
import { kindsNamedBy } from '../findings/provider/formats';
import { type Pair, pairsIn } from '../findings/provider/pairs';
import { idsIn, isNamed, requestsOf, type SeenFault } from '../findings/provider/requests';
import { verdictOn } from '../findings/provider/verdict';
import type { RuleInput } from '../findings/rule';
import { chainBreaks } from '../resume';
import type { SessionView } from '../session-view';
import { StepList } from '../step-list';

export interface BlockRepair {
  /** `answer` puts a result straight after the call: the one on `resultLine`, or else a new one. */
  action: 'remove-blank' | 'remove-result' | 'answer';
  line: number;
  callId?: string;
  resultLine?: number | null;
}

/** What a session's findings ask of a repair, by the lines of its log. */
export interface Needs {
  staleLines: number[];
  repairs: BlockRepair[];
  /** Faults that the agent gets round by itself, such as an aborted call. They alone are no reason to change a log. */
  tolerated: BlockRepair[];
  /** The refusals at the end of the log that speak of such faults. */
  refusalLines: number[];
}

export function needsOf(reader: SessionView): Needs {
  const input = { reader, steps: new StepList(reader), compactions: reader.compactions() };
  const { faults, refusals } = requestsOf(input);
  const pairs = new Map(
    Array.from(pairsIn(input.steps), (pair) => [`${pair.call.step} ${pair.callId}`, pair]),
  );
  const isReported = (fault: SeenFault): boolean =>
    (verdictOn(fault, reader.session.format)?.[0] ?? 'info') !== 'info';
  const repairOf = (fault: SeenFault): BlockRepair[] => repairFor(input, fault, pairs);
  const staleLines = chainBreaks(reader).flatMap(({ cause, effect, line }) =>
    cause === 'stale' && (effect === 'lost' || effect === 'at-risk') ? (line ?? []) : [],
  );
  // A mended link brings back messages that the last window lacks.
  const current = faults.filter(({ inLastWindow }) => inLastWindow || staleLines.length > 0);
  const lasting = refusals.find((run) => run.lasting);
  const wording = lasting?.failures[0]?.message ?? '';
  const isMendable = lasting && (lasting.causes.length > 0 || kindsNamedBy(wording).length > 0);
  return {
    staleLines,
    repairs: [...current.filter(isReported).flatMap(repairOf), ...cutInsideNamedPair(input, pairs, wording)],
    tolerated: current.filter((fault) => !isReported(fault) && fault.kind !== 'blank').flatMap(repairOf),
    refusalLines: isMendable ? lasting.failures.flatMap(({ line }) => line ?? []) : [],
  };
}

function repairFor({ steps }: RuleInput, fault: SeenFault, pairs: Map<string, Pair>): BlockRepair[] {
  const { kind, step, block, callId, firstEpoch } = fault;
  const line = steps.get(step)?.blocks[block]?.line;
  if (!line) return [];
  if (kind === 'empty' || kind === 'blank') return [{ action: 'remove-blank', line }];
  if (kind === 'no-call') return [{ action: 'remove-result', line, callId }];
  const result = pairs.get(`${step} ${callId}`)?.result;
  // A result that a compaction cut off would be cut off again.
  if (kind === 'no-result' && result && firstEpoch?.reason === 'compaction') return [];
  return [{ action: 'answer', line, callId, resultLine: result?.line }];
}

/** Older versions of pi send a compaction that lies between a call and its result, once a later one keeps it. */
function cutInsideNamedPair(
  { compactions }: RuleInput,
  pairs: Map<string, Pair>,
  refusal: string,
): BlockRepair[] {
  if (!kindsNamedBy(refusal).includes('separated')) return [];
  const ids = idsIn(refusal);
  const cutAfter = (step: number): number => firstAfter(compactions, step);
  const named = [...pairs.values()].findLast(({ callId }) => isNamed(ids, callId));
  if (!named) return [];
  return [...pairs.values()]
    .filter(
      ({ call, result }) => call.step === named.call.step && cutAfter(call.step) < cutAfter(result.step),
    )
    .flatMap(({ call: { line }, result, callId }) =>
      line ? { action: 'answer', line, callId, resultLine: result.line } : [],
    );
}
