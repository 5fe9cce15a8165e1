import type { WindowEntry } from '../../../shared/model/window';
import type { Held } from '../../importers/match-window';
import { addCounted, type SessionWriter } from '../../store/drafts';
import { settleEcho } from './echo';
import { byMessage, commonPrefix, heldIn, type Sent, type Turn } from './history';
import { addRewrite } from './rewrite';

/** Makes the session's window equal to the request. `branchStep` is the last response that the request is known to follow. */
export function addRequest(turn: Turn, branchStep: number | null): void {
  const { writer, sent } = turn;
  settleEcho(writer, sent);
  let held = heldFor(writer, sent);
  if (branchStep !== null && commonPrefix(held, sent) < held.length) {
    // It may go back to before a compaction.
    const window = writer.window(branchStep);
    const earlier = heldFor(writer, sent, window);
    if (commonPrefix(earlier, sent) > commonPrefix(held, sent)) {
      writer.continueFrom(window, 'rewind');
      held = earlier;
    }
  }
  const known = commonPrefix(held, sent) === held.length ? held.length : addRewrite({ ...turn, held });
  addMessages(turn, known);
}

/** A summary call can be the first to carry the latest messages. It changes the window in no other way. */
export function addIfExtending(turn: Turn): void {
  settleEcho(turn.writer, turn.sent);
  const held = heldFor(turn.writer, turn.sent);
  if (commonPrefix(held, turn.sent) === held.length) addMessages(turn, held.length);
}

/** For a request that has only what is new since the response at `step`. */
export function addAfter(turn: Turn, step: number): void {
  if (step !== turn.writer.steps - 1) turn.writer.continueFrom(turn.writer.window(step), 'branch');
  addMessages(turn, 0);
}

export function isExtending(writer: SessionWriter, sent: Sent[]): boolean {
  const spoken = heldIn(writer).filter(({ content }) => content.kind !== 'thinking');
  return (
    commonPrefix(
      spoken,
      sent.filter(({ draft }) => draft.kind !== 'thinking'),
    ) === spoken.length
  );
}

/** Also marks the request's copy of a summary as one, in whichever role it is sent. */
function heldFor(writer: SessionWriter, sent: Sent[], window?: WindowEntry[]): Held[] {
  const held = heldIn(writer, window);
  const summaries = new Set(
    held.filter(({ content }) => content.kind === 'summary').map(({ content }) => content.text),
  );
  for (const { draft, text } of summaries.size > 0 ? sent : [])
    if (text !== '' && summaries.has(text)) draft.kind = 'summary';
  return held;
}

function addMessages(turn: Turn, from: number): void {
  const { writer, time, sent } = turn;
  for (const message of byMessage(sent.slice(from))) {
    const { role, draft } = message[0] as Sent;
    const childId = role === 'tool' ? reportingChild(turn, draft.callId) : undefined;
    addCounted(writer, { role, record: null, time, blocks: message.map((block) => block.draft), childId });
  }
}

function reportingChild({ state, sent }: Turn, callId: string | undefined): string | undefined {
  if (!state.children?.length) return undefined;
  const call = sent.findLast(({ draft }) => draft.kind === 'tool-call' && draft.callId === callId);
  const child = state.children.find(({ task }) => call?.text.includes(JSON.stringify(task)));
  state.children = state.children.filter((each) => each !== child);
  return child?.id;
}
