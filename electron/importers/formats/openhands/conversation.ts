import type { ModelCall } from '../../../../shared/model/step';
import { addCounted, type SessionWriter, type SourceRecord } from '../../../store/drafts';
import { asArray, asCount, asObject, type JsonObject } from '../../../support/json';
import { type BlockDraft, type Message, textBlocks } from '../../../wire/blocks';
import { asTime } from '../../fields';
import { asKept, asNew, type Held, heldBlocks, placeInCompaction } from '../../match-window';

/** What the readers of both generations' events write through. */
export class Conversation {
  private readonly event: JsonObject;

  constructor(
    readonly writer: SessionWriter,
    private readonly record: SourceRecord,
  ) {
    this.event = asObject(record.value);
  }

  add(message: Message): number {
    const time = asTime(this.event.timestamp);
    return this.link(addCounted(this.writer, { ...message, record: this.record, time }));
  }

  /** Each tool call of a response is an event of its own. `opening` is what the first one also says. */
  respond(responseId: string | undefined, opening: BlockDraft[], calls: BlockDraft[]): number {
    const known = responseId ? this.writer.recall(`response:${responseId}`) : undefined;
    if (known !== undefined) {
      this.writer.addBlocks(known, this.record, calls);
      return this.link(known);
    }
    const step = this.add({ role: 'assistant', blocks: [...opening, ...calls] });
    if (responseId) {
      this.writer.remember(`response:${responseId}`, step);
      this.applyUsage(responseId, step);
    }
    return step;
  }

  /** The SDK keeps usage apart from its events, so either can come first. */
  measure(responseId: string, call: ModelCall): void {
    const step = this.writer.recall(`response:${responseId}`);
    if (step !== undefined) this.writer.recordCall(step, call);
    else {
      this.writer.remember(`context:${responseId}`, call.contextTokens);
      if (call.cachedTokens !== null) this.writer.remember(`cached:${responseId}`, call.cachedTokens);
      if (call.cacheWriteTokens !== null)
        this.writer.remember(`written:${responseId}`, call.cacheWriteTokens);
      if (call.outputTokens !== null) this.writer.remember(`output:${responseId}`, call.outputTokens);
    }
  }

  /** The first events and the tail survive, with the summary where the forgotten ones were. */
  condense(fields: JsonObject): void {
    const { writer } = this;
    const listed = new Set(asArray(fields.forgotten_event_ids).map((id) => this.stepOf(id)));
    const start = asCount(fields.forgotten_events_start_id) ?? Number.POSITIVE_INFINITY;
    const end = asCount(fields.forgotten_events_end_id) ?? -1;
    const summary = textBlocks('summary', fields.summary);
    const isForgotten = ({ step, content }: Held): boolean => {
      if (content.kind === 'summary') return summary.length > 0;
      const id = writer.recall(`event-of:${step}`) ?? -1;
      return listed.has(step) || (start <= id && id <= end);
    };
    const held = heldBlocks(writer);
    const placed = held.filter((it) => !isForgotten(it)).map(asKept);
    const gap = held.findIndex(isForgotten);
    placed.splice(gap < 0 ? placed.length : gap, 0, ...summary.map(asNew));
    writer.addCompaction({
      kind: 'summary',
      summaryless: summary.length === 0,
      record: this.record,
      time: asTime(this.event.timestamp),
      ...placeInCompaction(writer, placed),
    });
  }

  stepOf(eventId: unknown): number | undefined {
    return isId(eventId) ? this.writer.recall(`event:${eventId}`) : undefined;
  }

  private link(step: number): number {
    const { id } = this.event;
    if (isId(id)) this.writer.remember(`event:${id}`, step);
    const number = asCount(id);
    if (number !== null) this.writer.remember(`event-of:${step}`, number);
    return step;
  }

  private applyUsage(responseId: string, step: number): void {
    const recall = (name: string): number | null => this.writer.recall(`${name}:${responseId}`) ?? null;
    this.writer.recordCall(step, {
      contextTokens: recall('context') ?? 0,
      cachedTokens: recall('cached'),
      cacheWriteTokens: recall('written'),
      outputTokens: recall('output'),
      model: null,
    });
  }
}

function isId(value: unknown): value is string | number {
  return typeof value === 'string' || typeof value === 'number';
}
