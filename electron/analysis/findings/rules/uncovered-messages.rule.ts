import type { Compaction } from '../../../../shared/model/compaction';
import { CONVERSATION_KINDS } from '../../../../shared/model/content';
import type { ChainBridged } from '../../../../shared/model/events';
import { oneLine } from '../../../support/text';
import { Holdings } from '../../holdings';
import { tokensOf } from '../measures';
import { type Observation, type Rule, type RuleInput, tokens } from '../rule';

/** These agents can have a summary and not log it: the provider wrote it, or the format has no place for it. */
const SUMMARY_MAY_BE_UNLOGGED = new Set(['codex', 'openai-responses', 'gemini-cli', 'atif']);

function lacksSummary({ reader, steps }: RuleInput, { step, summaryState }: Compaction): boolean {
  if (summaryState !== 'missing') return summaryState === 'none';
  // At the very end of a log, the summary may just not be written yet.
  return step < steps.length - 1 && !SUMMARY_MAY_BE_UNLOGGED.has(reader.session.format);
}

/** A summary covers only what lies before the kept messages. */
function* lostTails({ reader }: RuleInput): Generator<Observation> {
  const gaps = reader.events<ChainBridged>(['chain-bridged']);
  // In an excerpt, the first kept message may just lie before the first line.
  if (gaps.some(({ at }) => at === 'start')) return;
  for (const { at, step, missingParent } of gaps) {
    if (at !== 'kept-tail' || step < 0) continue;
    yield {
      severity: 'error',
      step: step + 1,
      message:
        'The compaction keeps from a message that is not in the log, so the recent messages are neither kept nor covered by the summary.',
      evidence: [{ text: `Missing message: ${oneLine(missingParent, 100)}` }],
    };
  }
}

export default {
  name: 'uncovered-messages',
  title: 'Messages dropped without a summary',
  explanation:
    'These messages left the window, and no summary in the log covers them. Truncation does this by design; otherwise the summary was never written.',
  *check(input) {
    const { reader, steps } = input;
    yield* lostTails(input);
    for (const compaction of input.compactions) {
      if (!lacksSummary(input, compaction)) continue;
      const windows = reader.compactionWindows(compaction.step);
      const after = new Holdings(windows.after);
      const dropped = [...new Holdings(windows.before).steps()]
        .filter((step) => !after.has(step) && !after.isPruned(step))
        .flatMap((step) => steps.get(step) ?? [])
        .filter(({ sent, blocks }) => sent && blocks.some(({ kind }) => CONVERSATION_KINDS.has(kind)));
      const [first, last] = [dropped[0], dropped.at(-1)];
      if (!first || !last) continue;
      const size = tokensOf(dropped.flatMap(({ blocks }) => blocks)) * reader.session.scale;
      const count = dropped.length === 1 ? '1 message is' : `${dropped.length} messages are`;
      yield {
        severity: compaction.summaryState === 'missing' ? 'error' : 'warning',
        step: compaction.step,
        message: `${count} neither kept nor covered by a summary (about ${tokens(size)}).`,
        evidence: [
          { text: 'First dropped', step: first.step },
          { text: 'Last dropped', step: last.step },
        ],
      };
    }
  },
} satisfies Rule;
