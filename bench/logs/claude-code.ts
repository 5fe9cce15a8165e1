import { seededRandom } from '../../electron/support/random';
import { Prose } from './prose';

const COMPACT_AT_TOKENS = 155_000;
const OVERHEAD_TOKENS = 20_000;

export interface ClaudeShape {
  seed: number;
  /** Shares one pool of text among many logs. */
  prose?: Prose;
}

/**
 * An endless Claude Code session: responses spread over lines that repeat their usage, results
 * with their structured second copy, bookkeeping between turns, and a compaction at 155,000 tokens.
 */
export function claudeCodeRecords(shape: ClaudeShape): Generator<object> {
  return new ClaudeSession(shape).records();
}

/** A record averages under 3 kB, as in real logs. */
class ClaudeSession {
  private readonly prose: Prose;
  private readonly sessionId: string;
  private parentUuid: string | null = null;
  private timeMs = Date.UTC(2026, 0, 5, 9);
  private contextTokens = OVERHEAD_TOKENS;
  private cachedTokens = 0;

  constructor({ seed, prose }: ClaudeShape) {
    this.prose = prose ?? new Prose(seededRandom(seed));
    this.sessionId = this.prose.uuid();
  }

  *records(): Generator<object> {
    const { prose } = this;
    for (;;) {
      this.timeMs += prose.random.between(5, 400) * 1000;
      yield this.record('user', {
        message: { role: 'user', content: this.seen(prose.words(this.prose.length(200))) },
        todos: [],
      });
      for (let calls = prose.random.between(1, 9); calls > 0; calls--) {
        yield* this.response(prose.random.chance(0.25) ? 2 : 1);
        if (this.contextTokens > COMPACT_AT_TOKENS) yield* this.compaction();
      }
      yield* this.response(0);
      yield this.record('progress', {
        data: { type: 'hook_progress', hookEvent: 'Stop', command: 'make hooks' },
        toolUseID: prose.uuid(),
      });
      yield this.record('system', {
        subtype: 'turn_duration',
        durationMs: prose.random.between(1000, 90_000),
        isMeta: false,
      });
      const backups = Array.from({ length: 6 }, () => [
        prose.path(),
        { backupFileName: `${prose.hex(16)}@v1`, version: 1, backupTime: this.now() },
      ]);
      yield {
        type: 'file-history-snapshot',
        messageId: prose.uuid(),
        snapshot: { trackedFileBackups: Object.fromEntries(backups) },
      };
    }
  }

  private *response(toolCalls: number): Generator<object> {
    const { prose } = this;
    const written = this.contextTokens - this.cachedTokens;
    const usage = {
      input_tokens: 0,
      cache_creation_input_tokens: written,
      cache_read_input_tokens: this.cachedTokens,
      cache_creation: { ephemeral_5m_input_tokens: written, ephemeral_1h_input_tokens: 0 },
      output_tokens: prose.random.between(1, 400),
      service_tier: 'standard',
    };
    this.cachedTokens = this.contextTokens;
    const message = {
      model: 'claude-sonnet-4-5',
      id: `msg_${prose.hex(24)}`,
      type: 'message',
      role: 'assistant',
      stop_reason: null,
      usage,
    };
    const requestId = `req_${prose.hex(24)}`;
    const line = (block: object): object =>
      this.record('assistant', { message: { ...message, content: [block] }, requestId });

    const thinking = this.seen(prose.words(this.prose.length(1000)));
    yield line({
      type: 'thinking',
      thinking,
      signature: prose.base64(thinking.length + 200),
    });
    if (toolCalls === 0 || prose.random.chance(0.2))
      yield line({ type: 'text', text: this.seen(prose.words(this.prose.length(900))) });
    const uses = Array.from({ length: toolCalls }, () => ({
      id: `toolu_${prose.hex(24)}`,
      ...this.toolUse(),
    }));
    for (const { id, name, input } of uses) yield line({ type: 'tool_use', id, name, input });
    for (const { id, content, toolUseResult } of uses) {
      yield this.record('user', {
        message: {
          role: 'user',
          content: [{ tool_use_id: id, type: 'tool_result', content: this.seen(content) }],
        },
        toolUseResult,
      });
    }
  }

  private toolUse(): { name: string; input: object; content: string; toolUseResult: object } {
    const { prose } = this;
    const filePath = prose.path();
    const tool = prose.random.pick(['Read', 'Read', 'Bash', 'Bash', 'Grep', 'Edit']);
    if (tool === 'Read') {
      const content = prose.code(this.prose.length(3200));
      const numbered = content.split('\n').map((text, index) => `${String(index + 1).padStart(6)}→${text}`);
      return {
        name: tool,
        input: { file_path: filePath },
        content: numbered.join('\n'),
        toolUseResult: { type: 'text', file: { filePath, content } },
      };
    }
    if (tool === 'Edit') {
      const input = {
        file_path: filePath,
        old_string: this.seen(prose.code(this.prose.length(250))),
        new_string: this.seen(prose.code(this.prose.length(350))),
      };
      const toolUseResult = { filePath, originalFile: prose.code(this.prose.length(5000)) };
      return {
        name: tool,
        input,
        content: `The file ${filePath} has been updated (${prose.hex(8)}).`,
        toolUseResult,
      };
    }
    const stdout = prose.code(this.prose.length(700));
    const input =
      tool === 'Grep'
        ? { pattern: prose.identifier(), path: filePath }
        : { command: `go test ./... -run ${prose.identifier()}`, description: 'Run the tests' };
    return { name: tool, input, content: stdout, toolUseResult: { stdout, stderr: '', interrupted: false } };
  }

  private *compaction(): Generator<object> {
    const logicalParentUuid = this.parentUuid;
    this.parentUuid = null;
    yield this.record('system', {
      subtype: 'compact_boundary',
      logicalParentUuid,
      compactMetadata: { trigger: 'auto', preTokens: this.contextTokens },
    });
    this.contextTokens = OVERHEAD_TOKENS;
    this.cachedTokens = 0;
    const files = Array.from({ length: 8 }, () => `- ${this.prose.path()}`).join('\n');
    const content = this.seen(
      `This session is being continued from a previous conversation.\n${this.prose.words(9000)}\n${files}`,
    );
    yield this.record('user', { message: { role: 'user', content }, isCompactSummary: true });
  }

  private record(type: string, fields: object): object {
    const { parentUuid, sessionId } = this;
    const uuid = this.prose.uuid();
    this.parentUuid = uuid;
    this.timeMs += this.prose.random.between(50, 4000);
    const shared = {
      isSidechain: false,
      userType: 'external',
      cwd: '/srv/app',
      sessionId,
      version: '2.1.14',
      gitBranch: 'main',
    };
    return { parentUuid, ...shared, type, ...fields, uuid, timestamp: this.now() };
  }

  /** Text that enters the model's context. */
  private seen(text: string): string {
    this.contextTokens += Math.ceil(text.length / 3.5) + 20;
    return text;
  }

  private now(): string {
    return new Date(this.timeMs).toISOString();
  }
}
