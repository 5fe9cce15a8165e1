import { errorLine, hasFailed } from '../../analysis/loss/failures';
import { type CallReading, readCall } from '../../analysis/loss/tool-calls';
import type { TrajectoryBlock } from './trajectory-text';

export interface Action {
  call: TrajectoryBlock;
  reading: CallReading;
}

/** A command that failed, what changed, and the same command then passing. */
export interface Fix {
  command: string;
  error: string;
  failure: TrajectoryBlock;
  changes: Action[];
  pass: TrajectoryBlock;
}

/** With more changes than this in between, nobody can say which of them was the fix. */
const MAX_CHANGES = 6;
const MAX_COMMAND_CHARS = 300;
/** Such a result says nothing about the command. */
const NO_VERDICT =
  /Process running with session|running in background|doesn't want to proceed|interrupted by user|Command aborted|(?:aborted|rejected) by user/i;
/** Commands that set up or repair something, as opposed to those that look or check. */
const CHANGES_STATE =
  /\b(?:install|uninstall|reinstall|add|remove|rm|mv|cp|ln|mkdir|chmod|chown|export|unset|source|ci|sync|update|upgrade|rebuild|clean|prune|tidy|get|generate|migrate|init|start|restart|up|kill|trust|login|use|activate|config|fetch|pull|rebase|merge|checkout|switch|restore|reset|stash|fmt|format|gofmt|build)\b|--(?:fix|write)\b/;

export function findFixes(blocks: TrajectoryBlock[]): Fix[] {
  const fixes: Fix[] = [];
  const failing = new Map<string, Omit<Fix, 'pass'>>();
  for (const [action, result] of answeredCalls(blocks)) {
    if (NO_VERDICT.test(result.text.slice(0, 600))) continue;
    const command = action.reading.action === 'command' ? action.reading.command : null;
    if (hasFailed(result)) {
      const error = errorLine(result.text);
      const isQuotable = command && command.length <= MAX_COMMAND_CHARS && !command.includes('\n');
      // Failing again means that the changes so far were not enough, but they may still be needed.
      if (error && isQuotable && !failing.has(command)) {
        failing.set(command, { command, error, failure: result, changes: [] });
      }
      continue;
    }
    const open = command === null ? undefined : failing.get(command);
    if (open && failing.delete(open.command) && open.changes.length > 0)
      fixes.push({ ...open, pass: result });
    if (!isChange(action.reading)) continue;
    for (const other of failing.values()) {
      if (other.changes.push(action) > MAX_CHANGES) failing.delete(other.command);
    }
  }
  return fixes;
}

function isChange({ action, edits, command }: CallReading): boolean {
  if (action === 'edit' || edits.length > 0 || command?.startsWith('export ')) return true;
  return action === 'command' && CHANGES_STATE.test(command ?? '');
}

function* answeredCalls(blocks: TrajectoryBlock[]): Generator<[Action, TrajectoryBlock]> {
  // Where a format has no call ids, a result answers the call before it.
  const open = new Map<string | undefined, TrajectoryBlock>();
  for (const block of blocks) {
    if (block.kind === 'tool-call') open.set(block.callId, block);
    const call = block.kind === 'tool-result' ? open.get(block.callId) : undefined;
    if (call && open.delete(block.callId)) yield [{ call, reading: readCall(call) }, block];
  }
}
