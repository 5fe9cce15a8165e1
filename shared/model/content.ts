/** Every kind of content that can fill a window, in the order that charts stack them. */
export const BLOCK_KINDS = [
  'system',
  'summary',
  'injected',
  'prompt',
  'reply',
  'thinking',
  'tool-call',
  'tool-result',
] as const;

export type BlockKind = (typeof BLOCK_KINDS)[number];
/** The kinds that carry the conversation, without what an agent adds by itself and the model's thinking. */
export const CONVERSATION_KINDS = new Set<BlockKind>([
  'prompt',
  'reply',
  'summary',
  'tool-call',
  'tool-result',
]);

export type Role = 'system' | 'user' | 'assistant' | 'tool';
export type TokensByKind = Record<BlockKind, number>;

/** Where a number came from. What a format does not log is `null`, never zero. */
export type Provenance = 'recorded' | 'estimated' | 'simulated';

export const ROLE_OF_KIND: Record<BlockKind, Role> = {
  system: 'system',
  summary: 'user',
  injected: 'user',
  prompt: 'user',
  reply: 'assistant',
  thinking: 'assistant',
  'tool-call': 'assistant',
  'tool-result': 'tool',
};

/** What an agent puts into a window by itself, whatever the conversation is about. */
export const FIXED_TYPES = [
  'system-prompt',
  'tool',
  'mcp-server',
  'instructions',
  'skill',
  'skill-list',
  'reminder',
] as const;

export interface FixedPart {
  /** `mcp-server` is a server's own instructions; its tools are of type `tool`. */
  type: (typeof FIXED_TYPES)[number];
  /** The tool, server, file or skill, or the sort of reminder. */
  name: string;
  /** The MCP server that a tool comes from. */
  server?: string;
}

/** What a log says about a block, apart from its text. */
export interface BlockTraits {
  kind: BlockKind;
  /** The tool's name: on every call, and on results where the format repeats it. */
  tool?: string;
  /** Pairs a call with its result. Either half can be missing. */
  callId?: string;
  isError?: boolean;
  /** How many images the model saw here. The text holds a placeholder for each. */
  images?: number;
  /** The model saw content that the log holds only encrypted, or not at all. */
  unreadable?: boolean;
  fixed?: FixedPart;
  /**
   * The agent sends it out of the log's order: `first`, straight after the last response or tool
   * result; `last`, just before the next response.
   */
  order?: 'first' | 'last';
  /** The model wrote it, and the agent does not send it back. It is in no window, and takes no tokens. */
  unsent?: boolean;
}

export interface BlockInfo extends BlockTraits {
  /** Our estimate. Multiply by the session's `scale` before showing it. */
  tokens: number;
  /** Length of the whole text, in UTF-16 units. */
  length: number;
  line: number | null;
}

/** The text of a tool call is its arguments, as compact JSON where the log has them as an object. */
export interface Block extends BlockInfo {
  text: string;
}

/** A block as one piece of text: a tool call reads as its name, a space and its arguments. */
export function blockText(block: Pick<Block, 'kind' | 'tool' | 'text'>): string {
  return block.kind === 'tool-call' && block.tool ? `${block.tool} ${block.text}` : block.text;
}
