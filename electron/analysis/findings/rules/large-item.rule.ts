import { percent, type Rule, tokens } from '../rule';

const LEAST_TOKENS = 15_000;
const LARGE_SHARE = 0.25;
const CROWDING_SHARE = 0.5;
/** Where the log names no limit, a share is only alarming if it would be so in a usual window. */
const USUAL_LIMIT_TOKENS = 200_000;

export default {
  name: 'large-item',
  title: 'One item fills much of the window',
  explanation:
    'It is sent again with every call, and brings the next compaction closer. Read such a file in parts, cap the output of the tool, or hand the job to a subagent.',
  *check({ reader, steps }) {
    const { scale, limitTokens, peakContextTokens } = reader.session;
    const least = Math.min(LEAST_TOKENS, (limitTokens ?? Infinity) * LARGE_SHARE);
    for (const { step, blocks, sent } of steps) {
      for (const { kind, line, tokens: estimate, unreadable } of sent ? blocks : []) {
        const size = estimate * scale;
        if (size < least || kind === 'system' || unreadable) continue;
        // Anything is a large share of a window that has only begun to fill.
        const room = limitTokens ?? Math.max(size, reader.sizeAt(step).total, peakContextTokens ?? 0);
        if (size < room * LARGE_SHARE) continue;
        const crowding =
          limitTokens === null ? USUAL_LIMIT_TOKENS * LARGE_SHARE : limitTokens * CROWDING_SHARE;
        const measure = limitTokens === null ? 'At its fullest the window holds about' : 'The limit is';
        yield {
          severity: size >= crowding ? 'warning' : 'info',
          step,
          line,
          message: `One ${kind.replace('-', ' ')} takes about ${tokens(size)}, ${percent(size / room)} of the ${limitTokens === null ? 'window at its fullest' : "model's limit"}.`,
          evidence: [{ text: `${measure} ${tokens(room)}` }],
        };
      }
    }
  },
} satisfies Rule;
