import { type BlockKind, blockText, ROLE_OF_KIND, type Role } from '../../shared/model/content';
import { recordedSizeAt, windowMessages } from '../analysis/window';
import type { SessionReader } from '../store/session-reader';
import { oneLine } from '../support/text';
import { formatCount, formatPlace, formatTable } from './format';

interface MessageJson {
  step: number;
  line: number | null;
  role: Role;
  kind: BlockKind;
  text: string;
  tokens: number;
  tool: string | null;
  callId: string | null;
  pruned: boolean;
  unreadable: boolean;
}

export interface WindowJson {
  step: number;
  line: number | null;
  /** The messages' tokens added up: our calibrated estimate of what the log holds. */
  tokens: number;
  /** System prompt, tools and other unlogged content. */
  unloggedTokens: number | null;
  /** The context of the latest call since the window was last cut, and the step that it produced. */
  recordedTokens: number | null;
  recordedAt: { step: number; line: number | null } | null;
  messages: MessageJson[];
}

const UNREADABLE_SUMMARY = '[The summary is encrypted in the log and cannot be read.]';

export function windowJson(reader: SessionReader, step: number): WindowJson {
  const messages = Array.from(windowMessages(reader, step), (block) => ({
    step: block.step,
    line: block.line,
    role: ROLE_OF_KIND[block.kind],
    kind: block.kind,
    text: blockText(block) || (block.unreadable && block.kind === 'summary' ? UNREADABLE_SUMMARY : ''),
    tokens: block.tokens,
    tool: block.tool ?? null,
    callId: block.callId ?? null,
    pruned: block.pruned,
    unreadable: block.unreadable ?? false,
  }));
  const recorded = recordedSizeAt(reader, step);
  return {
    step,
    line: reader.lazyStep(step).line,
    tokens: messages.reduce((sum, { tokens }) => sum + tokens, 0),
    unloggedTokens: reader.sizeAt(step).unlogged,
    recordedTokens: recorded?.tokens ?? null,
    recordedAt: recorded && { step: recorded.step, line: reader.lazyStep(recorded.step).line },
    messages,
  };
}

export function windowReport(window: WindowJson, full: boolean): string {
  const recorded = window.recordedAt
    ? `${formatCount(window.recordedTokens)} (the call at step ${window.recordedAt.step})`
    : 'not logged';
  const heading = [
    `Window after ${formatPlace(window.step, window.line)}`,
    `  Estimated tokens in the log   ${formatCount(window.tokens)}`,
    `  System prompt, tools, other   ${formatCount(window.unloggedTokens)}`,
    `  Recorded context              ${recorded}`,
  ].join('\n');
  if (full) {
    const blocks = window.messages.map(
      ({ step, kind, tokens, text }) => `── step ${step} · ${kind} · ${formatCount(tokens)} tokens\n${text}`,
    );
    return [heading, ...blocks].join('\n\n');
  }
  const rows = window.messages.map(({ step, kind, tokens, text, unreadable }) => [
    String(step),
    kind,
    formatCount(tokens),
    oneLine(text, 90) || (unreadable ? '(not readable in the log)' : ''),
  ]);
  return `${heading}\n\n${formatTable(['Step ', 'Kind', 'Tokens ', 'Text'], rows)}`;
}
