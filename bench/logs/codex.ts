import { seededRandom } from '../../electron/support/random';
import { Prose } from './prose';

const CONTEXT_WINDOW = 258_400;
const COMPACT_AT_TOKENS = 230_000;
const OVERHEAD_TOKENS = 12_000;
const SCREENSHOTS = 12;
const SCREENSHOT_BYTES = 600_000;
const KEPT_PROMPTS = 30;

/**
 * An endless Codex session that starts with a dozen screenshots. Each compaction's replacement
 * history holds them all again, which is how real logs reach gigabytes.
 */
export function codexRecords(seed: number): Generator<object> {
  return new CodexSession(new Prose(seededRandom(seed))).records();
}

class CodexSession {
  private readonly withImages: object[] = [];
  private readonly plainPrompts: object[] = [];
  private timeMs = Date.UTC(2026, 0, 5, 9);
  private contextTokens = OVERHEAD_TOKENS;
  private totalTokens = 0;

  constructor(private readonly prose: Prose) {}

  *records(): Generator<object> {
    const { prose } = this;
    yield this.record('session_meta', { id: prose.uuid(), cwd: '/srv/app', cli_version: '0.125.0' });
    for (;;) {
      yield this.record('turn_context', { cwd: '/srv/app', model: 'gpt-5-codex' });
      yield* this.prompt();
      for (let calls = prose.random.between(2, 20); calls > 0; calls--) {
        yield* this.toolCall();
        if (this.contextTokens > COMPACT_AT_TOKENS) yield this.compaction();
      }
      const text = this.seen(prose.words(prose.length(900)));
      yield this.record('event_msg', { type: 'agent_message', message: text });
      yield this.item({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] });
      yield this.usage();
    }
  }

  private *prompt(): Generator<object> {
    const { prose } = this;
    const text = this.seen(prose.words(prose.length(200)));
    const content: object[] = [{ type: 'input_text', text }];
    const message = { type: 'message', role: 'user', content };
    if (this.withImages.length < SCREENSHOTS) {
      const image_url = `data:image/png;base64,${prose.base64(SCREENSHOT_BYTES)}`;
      content.push({ type: 'input_image', image_url });
      this.withImages.push(message);
    } else this.plainPrompts.push(message);
    yield this.item(message);
    yield this.record('event_msg', { type: 'user_message', message: text });
  }

  private *toolCall(): Generator<object> {
    const { prose } = this;
    const call_id = `call_${prose.hex(24)}`;
    const command = JSON.stringify({ cmd: `sed -n 1,${prose.random.between(40, 300)}p ${prose.path()}` });
    yield this.item({ type: 'reasoning', summary: [], encrypted_content: prose.base64(prose.length(900)) });
    yield this.item({ type: 'function_call', name: 'exec_command', call_id, arguments: command });
    yield this.usage();
    const output = this.seen(prose.code(prose.length(4000)));
    yield this.item({ type: 'function_call_output', call_id, output });
  }

  private compaction(): object {
    this.contextTokens = 3 * OVERHEAD_TOKENS;
    const summary = { type: 'compaction', encrypted_content: this.prose.base64(9000) };
    const replacement_history = [...this.withImages, ...this.plainPrompts.slice(-KEPT_PROMPTS), summary];
    return this.record('compacted', { message: '', replacement_history });
  }

  private usage(): object {
    this.totalTokens += this.contextTokens;
    const info = {
      last_token_usage: { input_tokens: this.contextTokens, cached_input_tokens: 0, output_tokens: 200 },
      total_token_usage: { input_tokens: this.totalTokens },
      model_context_window: CONTEXT_WINDOW,
    };
    return this.record('event_msg', { type: 'token_count', info });
  }

  private item(payload: object): object {
    return this.record('response_item', payload);
  }

  private record(type: string, payload: object): object {
    this.timeMs += this.prose.random.between(50, 4000);
    return { timestamp: new Date(this.timeMs).toISOString(), type, payload };
  }

  private seen(text: string): string {
    this.contextTokens += Math.ceil(text.length / 3.5) + 20;
    return text;
  }
}
