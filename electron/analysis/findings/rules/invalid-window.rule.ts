import type { FindingEvidence } from '../../../../shared/model/findings';
import { oneLine } from '../../../support/text';
import { type FailedRequest, requestsOf, type SeenFault } from '../provider/requests';
import { verdictOn } from '../provider/verdict';
import { faultText } from '../provider/wording';
import type { Rule, RuleInput } from '../rule';

/** Faults that only the cut of a log makes, or that `parted-tool-call` reports at their compaction. */
function explainedElsewhere({ reader, steps }: RuleInput): (fault: SeenFault) => boolean {
  const halves = new Map<string, number>();
  let firstResponse: number | undefined;
  for (const { step, type, blocks, sent } of steps) {
    if (type === 'assistant') firstResponse ??= step;
    for (const { kind, callId } of sent ? blocks : []) {
      const key = `${kind} ${callId}`;
      if (callId && !halves.has(key)) halves.set(key, step);
    }
  }
  const { format } = reader.session;
  return ({ kind, step, callId, firstEpoch, answered, refusals }) => {
    if (refusals || (kind !== 'no-call' && kind !== 'no-result')) return false;
    if (firstEpoch?.reason === 'excerpt') return true;
    const opensTheLog = kind === 'no-call' && step < (firstResponse ?? steps.length);
    // A request to the Responses API can go on from a response that the provider has stored.
    if (opensTheLog && (answered || format === 'openai-responses')) return true;
    if (firstEpoch?.reason !== 'compaction') return false;
    const call = halves.get(`tool-call ${callId}`) ?? steps.length;
    const result = halves.get(`tool-result ${callId}`);
    return call < firstEpoch.firstStep && result !== undefined && (kind === 'no-result' || result === step);
  };
}

function refusalEvidence({ message, step, line }: FailedRequest): FindingEvidence {
  return { text: `Refused with “${oneLine(message, 200)}”`, step, line };
}

export default {
  name: 'invalid-window',
  title: 'Window that the provider refuses',
  explanation:
    'Providers refuse a request with a result that has no call, a call that has no result, a message between the two, or an empty block. The agent sends the same history each time, so trying again does not help.',
  *check(input) {
    const { faults } = requestsOf(input);
    if (faults.length === 0) return;
    const isExplained = explainedElsewhere(input);
    for (const fault of faults) {
      const verdict = verdictOn(fault, input.reader.session.format);
      if (!verdict || isExplained(fault)) continue;
      const { step, block, next, refusals } = fault;
      const refusal = refusals?.failures[0];
      yield {
        severity: verdict[0],
        step,
        line: input.steps.get(step)?.blocks[block]?.line,
        message: `${faultText(fault)}, ${verdict[1]}.`,
        evidence: [
          next && { text: 'In place of the result', step: next.step },
          refusal && refusalEvidence(refusal),
        ],
      };
    }
  },
} satisfies Rule;
