import type { Call } from '../../actions/moments';
import type { Run } from '../../actions/shell';

const MOST_REMOVED_WORDS = 2;
const MOST_ADDED_WORDS = 3;
/** A program and its subcommands. */
const LEADING_WORDS = 3;
const SUBCOMMAND = /^[a-z][a-z-]*$/;

/**
 * The small change by which a failed command came to work, such as "Use `python3`, not `python`".
 * It leaves out the words that the two share, so that it reads the same in any session.
 */
export function changeBetween(failed: Call, worked: Call): string | null {
  for (const before of failed.runs)
    for (const after of worked.runs) {
      const change = changeOfRun(before, after);
      if (change) return change;
    }
  return null;
}

function changeOfRun(failed: Run, worked: Run): string | null {
  const before = [...failed.settings, ...failed.words];
  const after = [...worked.settings, ...worked.words];
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const removed = before.slice(start, before.length - end);
  const added = after.slice(start, after.length - end);
  const shared = before.slice(0, Math.min(start, LEADING_WORDS));
  const firstOperand = shared.findIndex((word, at) => at > 0 && !SUBCOMMAND.test(word));
  const lead = firstOperand === -1 ? shared : shared.slice(0, firstOperand);
  if (removed.length + added.length === 0) {
    const isElsewhere = worked.folder !== null && worked.folder !== failed.folder;
    return isElsewhere ? `Run \`${lead.join(' ')}\` in \`${worked.folder}\`` : null;
  }
  if (start + end === 0 || removed.length > MOST_REMOVED_WORDS || added.length > MOST_ADDED_WORDS)
    return null;
  // `pytest` became `uv run pytest`, or the other way round.
  const tail = start === 0 && removed.length * added.length === 0 ? before.slice(-end).slice(0, 1) : [];
  const spell = (words: string[]): string => `\`${[...lead, ...words, ...tail].join(' ')}\``;
  return `Use ${spell(added)}, not ${spell(removed)}`;
}
