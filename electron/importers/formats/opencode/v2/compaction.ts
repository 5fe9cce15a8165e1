import type { GuardEvent } from '../../../../../shared/model/guards';
import type { SessionWriter, SourceRecord } from '../../../../store/drafts';
import { asArray, asObject, asString, type JsonObject } from '../../../../support/json';
import { textStart } from '../../../../support/text';
import { textBlocks } from '../../../../wire/blocks';
import {
  asKept,
  asNew,
  heldBlocks,
  matchWindow,
  type Placed,
  placeInCompaction,
} from '../../../match-window';
import { noteSideCall } from '../../../side-calls';
import { opencodeCall } from '../parts';
import { createdAt } from '../timeline';

const KEPT_RESULT_CHARS = 1250;

export function addV2Compaction(writer: SessionWriter, message: JsonObject, record: SourceRecord): void {
  const time = createdAt(message);
  const call = opencodeCall(message.tokens, asObject(message.model).id, true);
  noteSideCall(writer, call, { time, line: record.line });
  const trigger = message.reason === 'auto' || message.reason === 'manual' ? message.reason : null;
  if (message.status !== 'completed') {
    const error = asObject(message.error);
    const reason = /overflow/.test(asString(error.type) ?? '') ? 'overflow' : 'other';
    const words = asString(error.message) ?? 'The summary was not finished.';
    writer.addEvent<GuardEvent>(
      { type: 'compaction-failed', trigger, reason, message: words },
      { time, line: record.line },
    );
    return;
  }
  const { messages } = asObject(message.providerContext ?? message.native);
  const placed = Array.isArray(messages) ? providersWindow(writer, messages) : ownWindow(writer, message);
  writer.addCompaction({
    kind: 'summary',
    trigger,
    record,
    time,
    ...placeInCompaction(writer, placed),
  });
}

/** The latest messages follow the summary as text. Version 2.0 stored that text, and later ones where it starts. */
function ownWindow(writer: SessionWriter, message: JsonObject): Placed[] {
  const summary = textBlocks('summary', message.summary).map(asNew);
  const { keepID, recent = message.recent } = asObject(message.metadata);
  const first = writer.recall(`first:${asString(keepID)}`);
  if (first === undefined) return [...summary, ...textBlocks('injected', recent).map(asNew)];
  const isRepeated = (step: number): boolean =>
    !['system', 'compaction'].includes(writer.readStep(step).type);
  const kept = heldBlocks(writer)
    .filter(({ step, content }) => step >= first && content.kind !== 'thinking' && isRepeated(step))
    .map((held): Placed => {
      const { kind, text, isError } = held.content;
      if (kind !== 'tool-result' || isError || text.length <= KEPT_RESULT_CHARS) return asKept(held);
      const pieces = [textStart(text, KEPT_RESULT_CHARS), '[truncated]'];
      return { draft: { kind, pieces }, source: held, pruned: true };
    });
  return [...summary, ...kept];
}

/** The provider compacted, and gave back the prompts that it kept and a summary that only it can read. */
function providersWindow(writer: SessionWriter, messages: unknown[]): Placed[] {
  const prompts = messages
    .map(asObject)
    .filter(({ role }) => role === 'user')
    .flatMap(({ content }) => asArray(content))
    .flatMap((part) => textBlocks('prompt', asObject(part).text));
  return matchWindow(writer, [...prompts, { kind: 'summary', pieces: [], unreadable: true }]).placed;
}
