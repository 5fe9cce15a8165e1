import { hash, randomUUID } from 'node:crypto';
import type { SettingsChange } from '../../../shared/model/compaction-settings';
import type { ModelCall } from '../../../shared/model/step';
import { ignoringFailure } from '../../engine/context';
import type { Engine } from '../../engine/engine';
import type { LiveWindow } from '../../engine/live-window';
import { readOriginals } from '../../engine/originals';
import { EngineRows } from '../../store/engine/engine-rows';
import { ReviewRows } from '../../store/review-rows';
import { SessionReader } from '../../store/session-reader';
import { writeSession } from '../../store/session-recorder';
import { asString, type JsonObject } from '../../support/json';
import { type BlockDraft, draftText } from '../../wire/blocks';
import type { Original } from '../../wire/original';
import { writeWindow } from '../../wire/write/window';
import type { InterceptedCall } from '../interceptor';
import { followHistory, sessionOfHistory } from './follow-history';
import { type History, linkAfter, readHistory } from './history';

export interface CompactOptions {
  settings: SettingsChange;
  /** The agent's folder, where it is known. */
  project?: string | undefined;
}

/** One call of an agent that sends its whole history, in the engine's session for that history. */
export class Conversation {
  private readonly history: History;
  private readonly id: string;

  constructor(
    private readonly engine: Engine,
    private readonly call: InterceptedCall,
    private readonly options: CompactOptions,
  ) {
    const { store } = engine.context;
    this.history = readHistory(call.body);
    this.id = store.write(() => {
      const details = { agent: 'Agent behind the proxy', model: asString(call.body.model) ?? null };
      const id =
        sessionOfHistory(store, this.history.links) ??
        engine.create({ ...details, project: options.project ?? null });
      this.describe(id);
      followHistory(engine, id, this.history.links, call.struck);
      return id;
    });
  }

  /** The request to send, after any compaction that is due. Undefined while the agent's own will do. */
  async request(): Promise<JsonObject | undefined> {
    const { signal } = this.call;
    return this.requestFor(await this.whileAgentWaits(() => this.engine.window(this.id, { signal })));
  }

  /** For a request that the provider has refused as too long. Tells whether there is now a shorter one. */
  async shorten(): Promise<boolean> {
    const request = { trigger: 'overflow', signal: this.call.signal } as const;
    const { outcome } = await this.whileAgentWaits(() => this.engine.compact(this.id, request));
    return outcome === 'committed';
  }

  addReply(blocks: BlockDraft[], usage: ModelCall | undefined): void {
    const { links } = this.history;
    const reply = linkAfter(links, { role: 'assistant', blocks, usage });
    followHistory(this.engine, this.id, [...links, reply], this.call.struck);
  }

  /** The messages that stay are taken from this request, so they keep its spelling and its cache marks. */
  private requestFor({ messages }: LiveWindow): JsonObject | undefined {
    const { store } = this.engine.context;
    const { leading, links } = this.history;
    const { body, protocol } = this.call;
    const rows = new EngineRows(store);
    const atHand = new Map<number, Original>();
    let lastStep = -1;
    for (const { id, original } of links) {
      lastStep = rows.placeOf(this.id, id)?.step ?? -1;
      if (original) atHand.set(lastStep, original);
    }
    const own = messages.filter(({ step }) => step.type !== 'compaction').map(({ item }) => item);
    if (own.at(-1)?.step !== lastStep || own.some(({ step }) => !atHand.has(step)))
      throw new Error('Another call has changed this conversation meanwhile.');
    const isWhole = own.length === links.length && own.length === messages.length;
    if (isWhole && own.every(({ stub }) => stub === undefined)) return undefined;

    const originals = readOriginals(new SessionReader(store, this.id), messages, atHand);
    const format = protocol === 'anthropic' ? 'anthropic' : 'openai';
    const steps = messages.map(({ step }) => step);
    const window = writeWindow(steps, originals, format, asString(body.model) ?? null);
    return { ...body, messages: [...leading, ...window.messages] };
  }

  /** Writes the settings, the system prompt and the tools, if any of them is new to the session. */
  private describe(id: string): void {
    const { store, countTokens } = this.engine.context;
    const { settings } = this.options;
    const blocks = this.history.preamble.map((block) => ({
      ...block,
      pieces: [this.call.struck(draftText(block))],
    }));
    const mark = hash('sha256', JSON.stringify([settings, blocks]), 'buffer').readUInt32BE();
    const isNew = writeSession(store, id, (writer) => {
      if (writer.recall('described') === mark) return false;
      writer.remember('described', mark);
      writer.setPreamble({ record: null, blocks });
      return true;
    });
    if (!isNew) return;
    const toolSchemaTokens = blocks.reduce((sum, block) => sum + countTokens(draftText(block)), 0);
    this.engine.configure(id, { ...settings, toolSchemaTokens });
  }

  /** The Review screen tells a person when an agent waits for them. */
  private async whileAgentWaits<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.options.settings.review !== 'always') return work();
    const { store, processes } = this.engine.context;
    const [rows, ticket] = [new ReviewRows(store), randomUUID()];
    rows.addWaitingRequest(ticket, this.id, processes.self);
    return work().finally(() => ignoringFailure(() => rows.removeWaitingRequest(ticket)));
  }
}
