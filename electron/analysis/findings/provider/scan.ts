import type { BlockInfo } from '../../../../shared/model/content';
import type { LazyStep } from '../../../../shared/model/step';
import type { BlockEntry } from '../../../../shared/model/window';
import { append } from '../../../support/lists';

/** A block that breaks a provider's rules for a request. */
export interface Fault extends BlockEntry {
  kind: 'no-call' | 'no-result' | 'separated' | 'empty' | 'blank';
  callId?: string;
  tool?: string;
  /** The step whose arrival made it a fault. */
  since: number;
  /** The message that stands where a call's result should. */
  next?: { step: number; isAgentsOwn: boolean };
}

/** The provider runs these tools itself, and no message of the client's answers them. */
const PROVIDERS_OWN_ID = /^(?:srvtoolu|mcptoolu|ws|ig|fs|ci|mcp)_/;
const TEXT_KINDS = new Set(['prompt', 'reply', 'injected']);
const LONGEST_BLANK = 8;

/** Reads messages in the order of a window. All that it remembers is the calls of the latest response. */
export class Scan {
  readonly faults: Fault[] = [];
  /** Some providers give all calls of a response the same id. */
  private readonly open = new Map<string, Fault[]>();
  private next: Fault['next'];
  private inResponse = false;

  /** Whether `step` starts a new response, after which nothing that came before it matters. */
  startsResponse({ type, sent, blocks }: LazyStep): boolean {
    return sent && blocks.length > 0 && type === 'assistant' && !this.inResponse;
  }

  /** With `only`, just that block of the step. */
  add(source: LazyStep, only?: number): void {
    if (!source.sent || source.blocks.length === 0) return;
    if (this.startsResponse(source)) this.close(source.step);
    for (const [block, info] of source.blocks.entries())
      if ((only ?? block) === block) this.addBlock(source, block, info);
  }

  /** Ends the wait for results. */
  close(at: number): void {
    const { next } = this;
    for (const calls of this.open.values())
      for (const call of calls) this.faults.push({ ...call, since: next?.step ?? at, next });
    this.open.clear();
    this.next = undefined;
    this.inResponse = false;
  }

  /** Calls that nothing but results has followed are still running, or the agent was stopped in them. */
  finish(at: number): Fault[] {
    if (this.next) this.close(at);
    return this.faults;
  }

  private addBlock(source: LazyStep, block: number, info: BlockInfo): void {
    const { step, type } = source;
    const { kind, callId, tool } = info;
    const place = { step, block, since: step };
    this.inResponse = type === 'assistant' || kind === 'tool-call' || kind === 'reply';
    if (kind === 'tool-call' || kind === 'tool-result') {
      if (!callId || PROVIDERS_OWN_ID.test(callId)) return;
      if (kind === 'tool-result') this.answer({ ...place, kind: 'no-call', callId, tool });
      else append(this.open, callId, { ...place, kind: 'no-result', callId, tool });
      return;
    }
    // A reminder that the agent appends to a result travels inside it.
    if (!this.inResponse && type !== 'tool' && this.open.size > 0)
      this.next ??= { step, isAgentsOwn: kind === 'injected' || kind === 'system' };
    if (!TEXT_KINDS.has(kind) || info.unreadable || info.images || info.length > LONGEST_BLANK) return;
    if (info.length === 0) this.faults.push({ ...place, kind: 'empty' });
    else if (source.textOf(block).trim() === '') this.faults.push({ ...place, kind: 'blank' });
  }

  private answer(result: Fault): void {
    const call = this.open.get(result.callId as string)?.pop();
    if (!call) this.faults.push(result);
    else if (this.next) this.faults.push({ ...call, kind: 'separated', since: result.step, next: this.next });
  }
}
