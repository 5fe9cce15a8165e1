import type { JsonObject } from '../../support/json';
import type { Random } from '../../support/random';

export const DEMO_SESSION_ID = 'de305e55-0000-4000-8000-000000000001';
export const PROJECT = '/demo/ledgerline';

const STARTED_AT = Date.UTC(2026, 2, 10, 9, 12);
/** The system prompt and tool schemas, which Claude Code does not log. */
const OVERHEAD_TOKENS = 17_400;
const CHARS_PER_TOKEN = 3.5;
const CACHE_LIFETIME_MS = 5 * 60_000;
const LARGE_RESULT_TOKENS = 2000;

export interface ToolUse {
  name: string;
  input: JsonObject;
  result: string;
  failed?: boolean;
  seconds?: number;
}

/** Writes a conversation as Claude Code would log it, with usage that follows from its text. */
export class Recorder {
  /** The size of the next request. */
  contextTokens = OVERHEAD_TOKENS;
  private readonly lines: string[] = [];
  private time = STARTED_AT;
  private parent: string | null = null;
  private cachedTokens = 0;
  private largeResults: { id: string; tokens: number }[] = [];

  constructor(private readonly random: Random) {}

  text(): string {
    return `${this.lines.join('\n')}\n`;
  }

  title(customTitle: string): void {
    this.lines.push(JSON.stringify({ type: 'custom-title', customTitle, sessionId: DEMO_SESSION_ID }));
  }

  wait(seconds: number): void {
    this.time += seconds * 1000 + this.random.between(0, 999);
    if (seconds * 1000 > CACHE_LIFETIME_MS) this.cachedTokens = 0;
  }

  prompt(content: string): void {
    this.wait(this.random.between(25, 110));
    this.write({ type: 'user', message: { role: 'user', content } });
    this.contextTokens += tokensOf(content);
  }

  /** One response, a line for each block, and then the results of its tool calls. */
  respond(said: { thinking?: string; text?: string }, ...uses: ToolUse[]): void {
    const calls = uses.map((use) => ({ ...use, id: `toolu_01${this.hex(22)}` }));
    const blocks = [
      ...(said.thinking ? [{ type: 'thinking', thinking: said.thinking }] : []),
      ...(said.text ? [{ type: 'text', text: said.text }] : []),
      ...calls.map(({ id, name, input }) => ({ type: 'tool_use', id, name, input })),
    ];
    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: this.contextTokens - this.cachedTokens - 3,
      cache_read_input_tokens: this.cachedTokens,
      output_tokens: tokensOf(JSON.stringify(blocks)),
    };
    const message = { id: `msg_01${this.hex(22)}`, role: 'assistant', model: 'demo-model', usage };
    for (const block of blocks) {
      this.wait(this.random.between(2, 9));
      this.write({ type: 'assistant', message: { ...message, content: [block] } });
    }
    this.cachedTokens = this.contextTokens - 3;
    this.contextTokens += usage.output_tokens;
    for (const { id, result, failed, seconds } of calls) {
      this.wait(seconds ?? 0);
      const content = [{ type: 'tool_result', tool_use_id: id, content: result, is_error: failed ?? false }];
      this.write({ type: 'user', message: { role: 'user', content } });
      const tokens = tokensOf(result);
      this.contextTokens += tokens;
      if (tokens >= LARGE_RESULT_TOKENS) this.largeResults.push({ id, tokens });
    }
  }

  /** Clears the oldest large tool results. */
  microCompact(count: number): void {
    const cleared = this.largeResults.splice(0, count);
    const tokensSaved = cleared.reduce((sum, { tokens }) => sum + tokens, 0);
    this.write({
      type: 'system',
      subtype: 'microcompact_boundary',
      content: 'Context microcompacted',
      microcompactMetadata: {
        trigger: 'auto',
        preTokens: this.largeResults.reduce((sum, { tokens }) => sum + tokens, tokensSaved),
        tokensSaved,
        compactedToolIds: cleared.map(({ id }) => id),
      },
    });
    this.contextTokens -= tokensSaved;
    this.cachedTokens = OVERHEAD_TOKENS;
  }

  compact(summary: string): void {
    this.wait(this.random.between(45, 70));
    this.write({
      type: 'system',
      subtype: 'compact_boundary',
      content: 'Conversation compacted',
      parentUuid: null,
      logicalParentUuid: this.parent,
      compactMetadata: { trigger: 'auto', preTokens: this.contextTokens },
    });
    this.write({ type: 'user', isCompactSummary: true, message: { role: 'user', content: summary } });
    this.contextTokens = OVERHEAD_TOKENS + tokensOf(summary);
    this.cachedTokens = OVERHEAD_TOKENS;
    this.largeResults = [];
  }

  private write(fields: JsonObject): void {
    const uuid = [8, 4, 4, 4, 12].map((length) => this.hex(length)).join('-');
    const envelope = {
      parentUuid: this.parent,
      isSidechain: false,
      cwd: PROJECT,
      sessionId: DEMO_SESSION_ID,
      gitBranch: 'integer-cents',
      uuid,
      timestamp: new Date(this.time).toISOString(),
    };
    this.lines.push(JSON.stringify({ ...envelope, ...fields }));
    this.parent = uuid;
  }

  private hex(length: number): string {
    return Array.from({ length }, () => this.random.between(0, 15).toString(16)).join('');
  }
}

function tokensOf(text: string): number {
  return Math.ceil(text.length / CHARS_PER_TOKEN);
}
