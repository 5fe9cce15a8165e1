import { oneLine } from '../../../support/text';
import { readableSummaries } from '../measures';
import type { Rule } from '../rule';
import { summaryBody } from '../summary-body';

/** A real summary may well tell of an error; a placeholder is short and says little else. */
const MAX_PLACEHOLDER_CHARS = 1000;
const PLACEHOLDER =
  /^\W{0,4}(?:API Error|Error:|Prompt is too long|Request (?:timed out|was aborted)|I(?:'m| am) (?:sorry|unable)|I can(?:no|')t )|\bno summary (?:is |was )?(?:available|generated|provided)|\bsummar(?:y|ization)(?: generation)? (?:was |is )?(?:unavailable|not available|failed)|\b(?:failed|unable) to (?:generate|create|produce) (?:a |the )?summary|could not be summarized|(?:摘要|总结)(?:生成)?失败|无法生成(?:摘要|总结)|要約(?:の生成)?に失敗|Zusammenfassung (?:ist )?(?:nicht verfügbar|fehlgeschlagen)|не удалось (?:создать|составить) (?:сводку|резюме)/i;
/** A text made of these alone says that there was a conversation, and nothing about it. */
const STOCK_WORDS = new Set(
  `a above an and available be been below cleared compacted compaction compressed condensed content context
  conversation dropped due earlier empty for goes has have here history insert ipsum is length limit limits lorem
  message messages missing n na no none not nothing null object of older omitted pending placeholder previous prior
  removed save see space summarised summarize summarized summary tbd text the this to todo tokens truncated turns
  unavailable undefined was were your`.split(/\s+/),
);

function isPlaceholder(body: string): boolean {
  if (body.length > MAX_PLACEHOLDER_CHARS) return false;
  const words = body.toLowerCase().match(/\p{L}+/gu);
  return PLACEHOLDER.test(body) || (words?.every((word) => STOCK_WORDS.has(word)) ?? false);
}

export default {
  name: 'placeholder-summary',
  title: 'Placeholder for a summary',
  explanation:
    'The summarizer failed, and the compaction went ahead with a stand-in text. Whatever that text does not hold is gone from the window.',
  *check(input) {
    for (const { compaction, text } of readableSummaries(input)) {
      const body = summaryBody(text);
      const hasNone = isPlaceholder(body);
      if (!hasNone && !compaction.fallback) continue;
      yield {
        severity: hasNone ? 'error' : 'warning',
        step: compaction.step,
        message: hasNone
          ? 'An error or a placeholder stands in for the summary.'
          : 'The summarizer failed, and a fallback wrote the summary.',
        evidence: [{ text: oneLine(body, 200) }],
      };
    }
  },
} satisfies Rule;
