import type { CompactionTrigger } from '../../../../shared/model/compaction';
import type { GuardEvent } from '../../../../shared/model/guards';
import { presenceIn, toEntries, windowItems, withStubs } from '../../../../shared/model/window';
import { addCounted, type SessionWriter, type SourceRecord } from '../../../store/drafts';
import { asObject, asObjects, asString, type JsonObject } from '../../../support/json';
import { textBlocks } from '../../../wire/blocks';
import { noteFailure } from '../../failures';
import { asTime } from '../../fields';
import { noteSideCall } from '../../side-calls';
import { opencodeCall, responseBlocks, toolResult, userBlocks } from './parts';
import { createdAt } from './timeline';

const CLEARED = '[Old tool result content cleared]';
const TRIGGERS: CompactionTrigger[] = ['manual', 'auto', 'overflow'];

interface Message {
  record: SourceRecord;
  time: number | null;
  id: string;
  info: JsonObject;
  parts: JsonObject[];
}

/** Returns false for a role that we do not know. */
export function addMessage(writer: SessionWriter, record: SourceRecord): boolean {
  const fields = asObject(record.value);
  const info = asObject(fields.info);
  const parts = asObjects(fields.parts);
  const message = { record, time: createdAt(info), id: asString(info.id) ?? '', info, parts };
  if (info.role !== 'user' && info.role !== 'assistant') return false;
  writer.remember(`first:${message.id}`, writer.steps);
  if (info.role === 'user') addPrompt(writer, message);
  // On a user's message `summary` is something else: a list of changed files.
  else if (info.summary === true) addSummary(writer, message);
  else addResponses(writer, message);
  writer.remember(`last:${message.id}`, writer.steps - 1);
  return true;
}

function addPrompt(writer: SessionWriter, { record, time, id, parts }: Message): void {
  const blocks = parts.flatMap(userBlocks);
  if (blocks.length > 0) addCounted(writer, { role: 'user', record, time, blocks });
  const request = parts.find((part) => part.type === 'compaction');
  if (!request) return;
  const trigger = request.overflow ? 'overflow' : request.auto ? 'auto' : 'manual';
  writer.remember(`trigger:${id}`, TRIGGERS.indexOf(trigger));
  const tail = writer.recall(`first:${asString(request.tail_start_id)}`);
  if (tail !== undefined) writer.remember(`tail:${id}`, tail);
}

/** Each `step-finish` ends one model call. The message's own `tokens` repeats the last one's. */
function addResponses(writer: SessionWriter, { record, time, info, parts }: Message): void {
  const calls: JsonObject[][] = [[]];
  for (const part of parts) {
    calls.at(-1)?.push(part);
    if (part.type === 'step-finish') calls.push([]);
  }
  const hasOutput = parts.some((part) => part.type === 'text' || part.type === 'tool');
  const sent = !info.error || (asObject(info.error).name === 'MessageAbortedError' && hasOutput);
  calls.forEach((callParts, index) => {
    const blocks = callParts.flatMap(responseBlocks);
    const finish = callParts.find((part) => part.type === 'step-finish');
    if (index > 0 && !finish && blocks.length === 0) return;
    const step = addCounted(writer, { role: 'assistant', record, time, blocks, sent });
    writer.recordCall(step, opencodeCall(finish?.tokens ?? (index === 0 ? info.tokens : null), info.modelID));
    for (const part of callParts) {
      const block = toolResult(part);
      if (!block) continue;
      const state = asObject(part.state);
      const ended = asTime(asObject(state.time).end) ?? time;
      const childId = part.tool === 'task' ? asString(asObject(state.metadata).sessionId) : undefined;
      const result = writer.addMessage({ role: 'tool', record, time: ended, blocks: [block], sent, childId });
      writer.remember(`result:${block.callId}`, result);
    }
  });
  writer.describe({ model: asString(info.modelID) });
  const { name, data } = asObject(info.error);
  const { message = name, statusCode } = asObject(data);
  if (name !== 'MessageAbortedError') noteFailure(writer, message, { time, line: record.line }, statusCode);
}

/** The summarizer's usage describes the old context, so it is no step's call. */
function addSummary(writer: SessionWriter, { record, time, info, parts }: Message): void {
  noteSideCall(writer, opencodeCall(info.tokens, info.modelID), { time, line: record.line });
  const requestId = asString(info.parentID);
  const trigger = TRIGGERS[writer.recall(`trigger:${requestId}`) ?? -1] ?? null;
  const texts = parts.filter((part) => part.type === 'text').map((part) => part.text ?? '');
  if (info.error || !info.finish) {
    const error = asObject(info.error);
    const message = asString(asObject(error.data).message) ?? 'The summary was not finished.';
    const reason = error.name === 'ContextOverflowError' ? 'overflow' : 'other';
    writer.addMessage({ role: 'assistant', record, time, blocks: textBlocks('reply', texts), sent: false });
    writer.addEvent<GuardEvent>(
      { type: 'compaction-failed', trigger, reason, message },
      { time, line: record.line },
    );
    return;
  }
  const request = writer.recall(`first:${requestId}`) ?? writer.steps;
  const tail = writer.recall(`tail:${requestId}`) ?? request;
  const items = [...windowItems(writer.window())];
  writer.addCompaction({
    kind: 'summary',
    trigger,
    record,
    time,
    blocks: textBlocks('summary', texts),
    window: toEntries([
      ...items.filter(({ step }) => step >= request),
      { step: writer.steps },
      ...items.filter(({ step }) => step >= tail && step < request),
    ]),
  });
}

export function addPruning(writer: SessionWriter, record: SourceRecord, pruned: unknown[]): void {
  const window = writer.window();
  const stubs = new Map<number, string>();
  for (const { callID } of pruned.map(asObject)) {
    const step = writer.recall(`result:${asString(callID)}`);
    if (step !== undefined && presenceIn(window, step) === 'present') stubs.set(step, CLEARED);
  }
  if (stubs.size === 0) return;
  writer.addCompaction({
    kind: 'micro',
    trigger: 'auto',
    record,
    time: asTime(asObject(pruned[0]).time),
    blocks: [],
    window: withStubs(window, stubs),
  });
}
