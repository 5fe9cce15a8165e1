import type { FindingEvidence, Severity } from '../../../../shared/model/findings';
import { oneLine } from '../../../support/text';
import { firstAfter } from '../../by-step';
import { windowBlocks } from '../../window';
import { type FailedRequest, idsIn, isNamed, type Refusals, requestsOf } from '../provider/requests';
import { faultText, refusedText } from '../provider/wording';
import type { Observation, Rule, RuleInput } from '../rule';

/** Looking for a block that no rule blames takes a pass over its window, so only the latest refusals get one. */
const MAX_SEARCHES = 5;
const TOO_LONG = /prompt is too long|context|too many tokens|token count/i;

/** The block that a refusal speaks of, where our window of it breaks no rule. */
function blocksNamed(
  { reader, compactions }: RuleInput,
  { step, message }: FailedRequest,
): FindingEvidence[] {
  const blocks = [...windowBlocks(reader, reader.window(step))];
  const ids = idsIn(message);
  const named = blocks.filter(({ callId }) => isNamed(ids, callId));
  const [first, last] = [named[0], named.at(-1)];
  if (first && last) {
    const cut = compactions[firstAfter(compactions, first.step)];
    return [
      { text: 'The refusal names the call', step: first.step },
      // Older versions of pi send such a summary again once a later compaction keeps it.
      ...(cut && cut.step < last.step
        ? [{ text: 'An old compaction is kept between that call and its result', step: cut.step }]
        : []),
    ];
  }
  const image = /\bimage/i.test(message) && blocks.findLast(({ images }) => images);
  if (image) return [{ text: 'The latest image', step: image.step, line: image.line }];
  const thinking = /thinking|reasoning/i.test(message) && blocks.findLast(({ kind }) => kind === 'thinking');
  if (thinking) return [{ text: 'The latest thinking block', step: thinking.step, line: thinking.line }];
  if (!TOO_LONG.test(message) || blocks.length === 0) return [];
  const largest = blocks.reduce((a, b) => (b.tokens > a.tokens ? b : a));
  return [{ text: 'The largest block', step: largest.step, line: largest.line }];
}

function severityOf({ failures, lasting, causes }: Refusals, windowChanged: boolean): Severity {
  if (!lasting || windowChanged) return failures.length > 2 ? 'warning' : 'info';
  return failures.length > 1 || causes.length > 0 ? 'error' : 'warning';
}

function refusalsSeen(input: RuleInput, run: Refusals, search: boolean): Observation {
  const { failures, lasting, causes } = run;
  const [first, last] = [failures[0] as FailedRequest, failures.at(-1) as FailedRequest];
  // A compaction or a rewind since the last refusal may have cured it.
  const windowChanged =
    causes.length > 0
      ? !causes.some(({ inLastWindow }) => inLastWindow)
      : (input.reader.epochAt(input.steps.length - 1)?.firstStep ?? 0) > last.step;
  const outcome = lasting ? 'no call has been answered since' : 'the session went on afterwards';
  const blamed = causes.map((cause) => ({
    text: faultText(cause),
    step: cause.step,
    line: input.steps.get(cause.step)?.blocks[cause.block]?.line,
  }));
  return {
    severity: severityOf(run, windowChanged),
    step: first.step,
    line: first.line,
    message: `${refusedText(failures.length)}, and ${outcome}.`,
    evidence: [
      { text: oneLine(first.message, 300) },
      ...(blamed.length === 0 && search ? blocksNamed(input, first) : blamed),
      last !== first && { text: 'Last refusal', step: last.step, line: last.line },
    ],
  };
}

export default {
  name: 'refused-request',
  title: 'Request refused',
  explanation:
    'The provider rejected the request itself. It will do so again until the block that it objects to is mended or leaves the window.',
  *check(input) {
    const { refusals, outages } = requestsOf(input);
    for (const [index, run] of refusals.entries())
      yield refusalsSeen(input, run, index >= refusals.length - MAX_SEARCHES);
    const last = outages.at(-1);
    if (!last) return;
    const count = outages.length === 1 ? 'a failed call' : `${outages.length} failed calls`;
    yield {
      severity: 'info',
      step: last.step,
      line: last.line,
      message: `The log ends with ${count}, for a reason that does not point to the window.`,
      evidence: [{ text: oneLine(last.message, 300) }],
    };
  },
} satisfies Rule;
