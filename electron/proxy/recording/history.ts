import type { BlockTraits, Role } from '../../../shared/model/content';
import type { WindowEntry } from '../../../shared/model/window';
import { type Held, heldBlocks } from '../../importers/match-window';
import type { SessionWriter } from '../../store/drafts';
import type { RecordingState } from '../../store/recordings';
import { type BlockDraft, draftText, type Message } from '../../wire/blocks';
import type { Caller } from '../../wire/caller';

/** One block of a request's messages. */
export interface Sent {
  draft: BlockDraft;
  text: string;
  role: Role;
  /** The number of its message. */
  message: number;
}

/** A request on its way into a session. */
export interface Turn {
  writer: SessionWriter;
  state: RecordingState;
  time: number;
  sent: Sent[];
}

export function sentBlocks(
  messages: Message[],
  { kindOf, sectionsOf }: Pick<Caller, 'kindOf' | 'sectionsOf'> = {},
): Sent[] {
  return messages.flatMap(({ role, blocks }, message) =>
    blocks.flatMap((block) => {
      const text = draftText(block);
      const kind = block.kind === 'prompt' && kindOf ? kindOf(text) : block.kind;
      if (kind !== 'injected' || !sectionsOf || block.images)
        return { draft: { ...block, kind }, text, role, message };
      return sectionsOf(text).map((draft) => ({ draft, text: draftText(draft), role, message }));
    }),
  );
}

/** The blocks of each message. */
export function byMessage(sent: Sent[]): Sent[][] {
  const messages: Sent[][] = [];
  for (const block of sent) {
    const last = messages.at(-1);
    if (last?.[0]?.message === block.message) last.push(block);
    else messages.push([block]);
  }
  return messages;
}

/** What the model would be sent again, if the agent went on from that window. */
export function heldIn(writer: SessionWriter, window?: WindowEntry[]): Held[] {
  return heldBlocks(writer, window).filter(({ content }) => !content.unsent);
}

export function heldText({ content, stub }: Held): string {
  return stub ?? content.text;
}

/** What only a conversation that took place can hold. A prompt such as "go on" recurs by chance. */
export function isWork({ kind }: BlockTraits): boolean {
  return kind === 'reply' || kind === 'tool-call' || kind === 'tool-result';
}

export function isSame(held: Held, { draft, text }: Sent): boolean {
  const { content } = held;
  const isAlike = content.kind === draft.kind || (isInput(content) && isInput(draft));
  return isAlike && (content.callId ?? '') === (draft.callId ?? '') && heldText(held) === text;
}

export function commonPrefix(held: Held[], sent: Sent[]): number {
  const parting = held.findIndex((block, at) => !sent[at] || !isSame(block, sent[at]));
  return parting < 0 ? held.length : parting;
}

function isInput(block: BlockTraits): boolean {
  return !isWork(block) && block.kind !== 'thinking';
}
