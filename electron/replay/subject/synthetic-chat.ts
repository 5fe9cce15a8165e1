import type { Fact } from '../../../shared/model/loss';
import type { Mix } from '../../../shared/model/replay';
import { FILE_KEY } from '../../analysis/facts/mentions';
import { type Random, seededRandom } from '../../support/random';
import { syntheticMessages } from '../synthetic';
import { assistantMessage, type ChatCall, tokensOf } from './chat';
import type { Logged } from './chat-log';

const SYSTEM_PROMPT =
  'You are a coding agent. Work in small steps, use the tools to read and change files, and report what you did.';
const LATER_SYSTEM_MESSAGE = 'The user has switched to plan mode. Change no file until the plan is accepted.';
/** Where each hardship comes, as a share of the log. */
const PLACES = { laterSystem: 0.3, hugeResult: 0.5, longTurn: 0.7 };
/** Both are larger than any window, in budgets. */
const HUGE_RESULT_BUDGETS = 1.25;
const LONG_TURN_BUDGETS = 1.5;
const MAX_PARALLEL_CALLS = 4;
const MESSAGES_BETWEEN_PLANTS = 25;
const HARDSHIP_STREAM = 0xc4a7;
const SYLLABLES = 'ba do fi gu ka lo mi nu pa ro ti vu za'.split(' ');

function factAt(step: number, kind: Fact['kind'], text: string, key: string): Fact {
  return { kind, text, key, sourceStep: step, lastStep: step, line: null, count: 1, weight: 1 };
}

/** Writes a conversation from the texts of the plain synthetic log, with all that breaks real compactors. */
class Author {
  private readonly random: Random;
  private readonly waiting: Record<keyof typeof PLACES, number>;
  private readonly plantedAt = { rules: -Infinity, facts: -Infinity };
  private calls: ChatCall[] = [];
  private results: string[] = [];
  private written = 0;
  private longTurnTokens = 0;

  constructor(
    count: number,
    seed: number,
    private readonly budgetTokens: number,
  ) {
    this.random = seededRandom(seed ^ HARDSHIP_STREAM);
    const { laterSystem, hugeResult, longTurn } = PLACES;
    this.waiting = {
      laterSystem: laterSystem * count,
      hugeResult: hugeResult * count,
      longTurn: longTurn * count,
    };
  }

  *write(texts: Iterable<{ kind: string; text: string }>): Generator<Logged> {
    yield this.counted({ message: { role: 'system', content: SYSTEM_PROMPT } });
    for (const { kind, text } of texts)
      for (const logged of this.take(kind, text)) yield this.counted(logged);
  }

  private counted(logged: Logged): Logged {
    this.written++;
    this.longTurnTokens -= tokensOf(logged.message);
    return logged;
  }

  private isTimeFor(hardship: keyof typeof PLACES): boolean {
    if (this.written < this.waiting[hardship]) return false;
    this.waiting[hardship] = Infinity;
    return true;
  }

  private isTimeToPlant(sort: 'rules' | 'facts'): boolean {
    if (this.written - this.plantedAt[sort] < MESSAGES_BETWEEN_PLANTS) return false;
    this.plantedAt[sort] = this.written;
    return true;
  }

  private inventedWord(): string {
    return Array.from({ length: 4 }, () => this.random.pick(SYLLABLES)).join('');
  }

  private take(kind: string, text: string): Logged[] {
    if (kind === 'tool') {
      const id = `call_${this.written}_${this.calls.length}`;
      this.calls.push({ id, tool: 'run', arguments: JSON.stringify({ input: text }) });
      return [];
    }
    if (kind === 'echo') {
      this.results.push(text);
      const isOpen = this.results.length < this.calls.length;
      return isOpen || (this.calls.length < MAX_PARALLEL_CALLS && this.random.chance(0.2))
        ? []
        : this.exchange();
    }
    const said = this.calls.length > 0 ? this.exchange() : [];
    if (this.longTurnTokens > 0 || (kind !== 'user' && kind !== 'note'))
      return [...said, { message: assistantMessage(text, []) }];
    if (this.isTimeFor('laterSystem'))
      said.push({ message: { role: 'system', content: LATER_SYSTEM_MESSAGE } });
    if (this.isTimeFor('longTurn')) this.longTurnTokens = LONG_TURN_BUDGETS * this.budgetTokens;
    if (!this.isTimeToPlant('rules')) return [...said, { message: { role: 'user', content: text } }];
    const rule = `Never touch the ${this.inventedWord()} ${this.inventedWord()}.`;
    const fact = factAt(this.written, 'instruction', rule, rule);
    return [
      ...said,
      { message: { role: 'user', content: `${rule}\n${text}` }, planted: { sort: 'rules', fact } },
    ];
  }

  private exchange(): Logged[] {
    const { calls, results } = this;
    [this.calls, this.results] = [[], []];
    let planted: Logged['planted'];
    if (this.isTimeToPlant('facts')) {
      const path = `src/${this.inventedWord()}/${this.inventedWord()}.ts`;
      const [{ id, arguments: content }] = calls as [ChatCall];
      calls[0] = { id, tool: 'write_file', arguments: JSON.stringify({ path, content }) };
      planted = { sort: 'facts', fact: factAt(this.written, 'file-edited', path, FILE_KEY + path) };
    }
    if (this.isTimeFor('hugeResult')) {
      const [text = ''] = results;
      results[0] = text.repeat(
        Math.ceil((HUGE_RESULT_BUDGETS * this.budgetTokens * 4) / Buffer.byteLength(text)),
      );
    }
    return [
      { message: assistantMessage('', calls), ...(planted && { planted }) },
      ...calls.map(({ id }, at) => ({ message: { role: 'tool', tool_call_id: id, content: results[at] } })),
    ];
  }
}

/** The huge result and the long turn grow with the budget, so that each is more than a window can hold. */
export function* syntheticChat(
  count: number,
  seed: number,
  mix: Mix,
  budgetTokens: number,
): Generator<Logged> {
  let left = count;
  for (const logged of new Author(count, seed, budgetTokens).write(
    syntheticMessages(Infinity, seed, mix, true),
  )) {
    if (left-- === 0) return;
    yield logged;
  }
}
