import { oneLine } from '../../../support/text';
import { readableSummaries } from '../measures';
import type { Rule } from '../rule';
import { summaryBody } from '../summary-body';

/** A real summary may well tell of an error; a placeholder is short and says little else. */
const MAX_PLACEHOLDER_CHARS = 1000;
const PLACEHOLDER =
  /^\W{0,4}(?:API Error|Error:|Prompt is too long|Request (?:timed out|was aborted)|I(?:'m| am) (?:sorry|unable)|I can(?:no|')t |(?:undefined|null|none|n\/a|todo|tbd|placeholder|summary|no content|object Object)\W{0,4}$)|\bno summary (?:is |was )?(?:available|generated|provided)|\bsummar(?:y|ization)(?: generation)? (?:was |is )?(?:unavailable|not available|failed)|\b(?:failed|unable) to (?:generate|create|produce) (?:a |the )?summary|could not be summarized/i;

export default {
  name: 'placeholder-summary',
  title: 'Placeholder for a summary',
  explanation:
    'The summarizer failed, and the compaction went ahead with a stand-in text. Whatever that text does not hold is gone from the window.',
  *check(input) {
    for (const { compaction, text } of readableSummaries(input)) {
      const body = summaryBody(text);
      const evidence = [{ text: oneLine(body, 200) }];
      const { step, fallback } = compaction;
      if (body.length <= MAX_PLACEHOLDER_CHARS && PLACEHOLDER.test(body)) {
        yield {
          severity: 'error',
          step,
          message: 'An error or a placeholder stands in for the summary.',
          evidence,
        };
      } else if (fallback) {
        yield {
          severity: 'warning',
          step,
          message: 'The summarizer failed, and a fallback wrote the summary.',
          evidence,
        };
      }
    }
  },
} satisfies Rule;
