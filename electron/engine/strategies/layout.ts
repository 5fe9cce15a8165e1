import type { BlockKind } from '../../../shared/model/content';
import { type StrategyInput, tokensOf, type WindowMessage } from './strategy';

/** A run that is asked for well under the target should still free most of the window. */
const MAX_TAIL_SHARE_OF_WINDOW = 0.3;

export function holds(message: WindowMessage, kind: BlockKind): boolean {
  return message.step.blocks.some((block) => block.kind === kind);
}

/** The landmarks of a window, as positions in its list of messages. */
export class Layout {
  readonly messages: readonly WindowMessage[];
  /** Where the system prompt ends. */
  readonly bodyStart: number;
  /** The last message that the user wrote, or -1. */
  readonly lastUser: number;
  /** The positions before which the window can be cut without parting a call from its result. */
  readonly seams: number[];
  private readonly tokensBefore: number[] = [0];

  constructor(messages: readonly WindowMessage[]) {
    this.messages = messages;
    const body = messages.findIndex((message) => !holds(message, 'system'));
    this.bodyStart = body < 0 ? messages.length : body;
    this.lastUser = messages.findLastIndex((message) => holds(message, 'prompt'));
    this.seams = findSeams(messages).filter((seam) => seam >= this.bodyStart);
    for (const { tokens } of messages) this.tokensBefore.push((this.tokensBefore.at(-1) ?? 0) + tokens);
  }

  tokens(from: number, to: number = this.messages.length): number {
    return (this.tokensBefore[to] ?? 0) - (this.tokensBefore[from] ?? 0);
  }

  /** What stays from `seam` on: the tail, after the last user message if that lies in `from..seam`. */
  tail(from: number, seam: number): WindowMessage[] {
    return [...this.strandedUser(from, seam), ...this.messages.slice(seam)];
  }

  tailTokens(from: number, seam: number): number {
    return tokensOf(this.strandedUser(from, seam)) + this.tokens(seam);
  }

  /** What goes between `from` and `seam`. */
  span(from: number, seam: number): WindowMessage[] {
    return this.messages.slice(from, seam).filter((_, offset) => from + offset !== this.lastUser);
  }

  stepAt(position: number): number {
    return this.messages[position]?.item.step ?? -1;
  }

  private strandedUser(from: number, seam: number): WindowMessage[] {
    const stranded = from <= this.lastUser && this.lastUser < seam;
    return stranded ? this.messages.slice(this.lastUser, this.lastUser + 1) : [];
  }
}

export function tailBudget({ settings, targetTokens, messages }: StrategyInput): number {
  return Math.min(targetTokens * settings.tailShareOfTarget, tokensOf(messages) * MAX_TAIL_SHARE_OF_WINDOW);
}

function findSeams(messages: readonly WindowMessage[]): number[] {
  /** For each position with calls, the last position that has to stay with it. */
  const boundUntil = new Map<number, number>();
  const openCalls = new Map<string, number>();
  messages.forEach(({ step }, position) => {
    for (const { kind, callId } of step.blocks) {
      if (callId === undefined) continue;
      if (kind === 'tool-call') openCalls.set(callId, position);
      const call = kind === 'tool-result' ? openCalls.get(callId) : undefined;
      if (call === undefined) continue;
      boundUntil.set(call, position);
      openCalls.delete(callId);
    }
  });
  // The results of the latest response may be on their way; older unanswered calls were given up.
  const lastAssistant = messages.findLastIndex(({ step }) => step.type === 'assistant');
  let latestResponse = lastAssistant;
  while (messages[latestResponse - 1]?.step.type === 'assistant') latestResponse--;
  for (const call of openCalls.values()) if (call >= latestResponse) boundUntil.set(call, messages.length);

  const seams: number[] = [];
  let bound = -1;
  messages.forEach((message, position) => {
    if (position > bound && !holds(message, 'tool-result')) seams.push(position);
    bound = Math.max(bound, boundUntil.get(position) ?? -1);
  });
  return seams;
}
