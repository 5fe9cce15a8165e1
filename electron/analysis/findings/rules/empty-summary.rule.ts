import { readableSummaries } from '../measures';
import type { Rule } from '../rule';
import { summaryBody } from '../summary-body';

export default {
  name: 'empty-summary',
  title: 'Empty summary',
  explanation:
    'The messages left the window and nothing took their place, so the agent went on without them. A restore note gives it the facts back.',
  *check(input) {
    for (const { compaction, text } of readableSummaries(input)) {
      if (/[\p{L}\p{N}]/u.test(summaryBody(text))) continue;
      const message =
        text.trim() === ''
          ? 'The summary is empty.'
          : "The summary holds nothing but the agent's standard wording.";
      yield { severity: 'error', step: compaction.step, message };
    }
  },
} satisfies Rule;
