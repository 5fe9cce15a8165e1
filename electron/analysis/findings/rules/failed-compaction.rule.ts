import type { SessionEvent } from '../../../../shared/model/events';
import type { GuardEvent } from '../../../../shared/model/guards';
import { oneLine } from '../../../support/text';
import { firstAfter } from '../../by-step';
import { runsOf } from '../measures';
import { kindsNamedBy } from '../provider/formats';
import { idsIn, isNamed, requestsOf } from '../provider/requests';
import { faultText } from '../provider/wording';
import type { Rule } from '../rule';

type Failed = Extract<GuardEvent, { type: 'compaction-failed' }>;

/** The user stopped it, it is still running, or there was nothing to compact. */
const NO_FAULT = /\b(?:was aborted|cancell?ed|not finished|not enough messages|no messages)|^aborted/i;
const MAX_CAUSES = 3;

export default {
  name: 'failed-compaction',
  title: 'Compaction failed',
  explanation:
    'The summary call failed, so the window stayed as full as it was. If that goes on, the session reaches its limit and stops.',
  *check(input) {
    const summaries = input.compactions.filter(({ kind }) => kind === 'summary');
    const done = ({ step }: { step: number }): number => firstAfter(summaries, step);
    const failures = input.reader
      .events<Failed>(['compaction-failed'])
      .filter(({ message }) => !NO_FAULT.test(message));
    for (const run of runsOf(failures, 1, (a, b) => done(a) === done(b))) {
      const [first, last] = [run[0], run.at(-1)] as [SessionEvent<Failed>, SessionEvent<Failed>];
      const lasting = done(first) === summaries.length;
      const [kinds, ids] = [kindsNamedBy(last.message), idsIn(last.message)];
      const causes = (lasting ? requestsOf(input).faults : []).filter(
        ({ kind, callId, since, inLastWindow }) =>
          inLastWindow && since <= last.step && (isNamed(ids, callId) || kinds.includes(kind)),
      );
      const tried =
        run.length === 1
          ? 'A compaction failed'
          : `Compaction was tried ${run.length} times and failed each time`;
      yield {
        severity: lasting || run.length > 2 ? 'warning' : 'info',
        step: first.step,
        line: first.line,
        message: `${tried}, and ${lasting ? 'none has succeeded since' : 'a later one succeeded'}.`,
        evidence: [
          { text: oneLine(last.message, 300) },
          ...causes.slice(-MAX_CAUSES).map((cause) => ({ text: faultText(cause), step: cause.step })),
          run.length > 1 && { text: 'Last attempt', step: Math.max(0, last.step), line: last.line },
        ],
      };
    }
  },
} satisfies Rule;
