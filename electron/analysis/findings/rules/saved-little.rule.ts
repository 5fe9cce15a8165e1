import { recordedSizeAfter, windowTokens } from '../measures';
import { percent, type Rule, tokens } from '../rule';

const LEAST_USEFUL_SAVING = 0.15;

export default {
  name: 'saved-little',
  title: 'Compaction saved little',
  explanation:
    'A compaction costs a model call, the prompt cache and detail. When it frees so little, the next one follows soon. Look for a long kept tail, a long summary or large fixed overhead.',
  *check(input) {
    for (const compaction of input.compactions) {
      if (compaction.kind !== 'summary') continue;
      const recordedAfter = recordedSizeAfter(input, compaction);
      const windows = input.reader.compactionWindows(compaction.step);
      const estimatedBefore = windowTokens(input, windows.before);
      const recorded = compaction.tokensBefore !== null && recordedAfter !== null;
      // The last call did not see what came after it, such as the huge result that forced the compaction.
      const before = recorded
        ? Math.max(compaction.tokensBefore ?? 0, compaction.recordedTokensBefore ?? 0, estimatedBefore)
        : estimatedBefore;
      const after = recorded ? recordedAfter : windowTokens(input, windows.after);
      // Without recorded sizes, a log that starts mid-conversation holds too little of the window to tell.
      const partial = !recorded && estimatedBefore < (compaction.recordedTokensBefore ?? 0) / 2;
      const saving = 1 - after / before;
      if (before === 0 || partial || saving >= LEAST_USEFUL_SAVING) continue;
      const effect =
        saving > 0 ? `freed only ${percent(saving)} of the window` : 'made the window no smaller';
      yield {
        severity: compaction.trigger === 'manual' ? 'info' : 'warning',
        step: compaction.step,
        message: `The compaction ${effect}.`,
        evidence: [
          { text: `From ${tokens(before)} to ${tokens(after)} (${recorded ? 'recorded' : 'estimated'})` },
        ],
      };
    }
  },
} satisfies Rule;
