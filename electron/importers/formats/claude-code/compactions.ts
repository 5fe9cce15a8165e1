import type { CompactionTrigger } from '../../../../shared/model/compaction';
import type { Step } from '../../../../shared/model/step';
import {
  presenceIn,
  toEntries,
  type WindowItem,
  windowItems,
  withStubs,
} from '../../../../shared/model/window';
import type { SessionWriter, SourceRecord } from '../../../store/drafts';
import { asArray, asCount, asObject, asString, type JsonObject } from '../../../support/json';
import type { BlockDraft } from '../../../wire/blocks';
import { asTime } from '../../fields';
import { placeOf, resumeAfterCompaction } from './chain';

/** What Claude Code sends in place of a cleared result. */
const CLEARED = '[Old tool result content cleared]';
const AWAITING_SUMMARY = 'awaiting-summary';

export const resultKey = (callId: unknown): string => `result:${asString(callId)}`;
export const attachmentKey = (uuid: unknown): string => `attachment:${asString(uuid)}`;

export function readCompactBoundary(session: SessionWriter, record: SourceRecord): number {
  const fields = asObject(record.value);
  const metadata = asObject(fields.compactMetadata);
  const summary = { step: session.steps };
  const preserved = preservedItems(session, metadata);
  // Preserved records hang from an anchor: the summary, or the boundary when they come before it.
  const anchor =
    asObject(metadata.preservedSegment).anchorUuid ?? asObject(metadata.preservedMessages).anchorUuid;
  const items =
    anchor !== undefined && anchor === fields.uuid ? [...preserved, summary] : [summary, ...preserved];
  session.remember(AWAITING_SUMMARY, session.steps);
  const tail = preserved.at(-1);
  if (tail) resumeAfterCompaction(session, tail.step);
  return session.addCompaction({
    record,
    time: asTime(fields.timestamp),
    kind: 'summary',
    trigger: triggerOf(metadata),
    recordedTokensBefore: asCount(metadata.preTokens) || null,
    blocks: [],
    window: toEntries(items),
  });
}

/** The summary follows its boundary. Without one (older logs, or one that starts here) it is the boundary. */
export function readSummary(session: SessionWriter, record: SourceRecord, blocks: BlockDraft[]): number {
  const awaiting = session.recall(AWAITING_SUMMARY) ?? -1;
  if (awaiting === -1) {
    const time = asTime(asObject(record.value).timestamp);
    const window = [{ from: session.steps, to: session.steps }];
    if (session.steps === 0) return session.addMessage({ role: 'user', record, time, blocks });
    return session.addCompaction({
      record,
      time,
      kind: 'summary',
      inferred: true,
      blocks,
      window,
    });
  }
  session.addBlocks(awaiting, record, blocks);
  session.remember(AWAITING_SUMMARY, -1);
  return awaiting;
}

/** A summary that a mod wrote or changed has no mark of its own. */
export function isModsSummary(session: SessionWriter, fields: JsonObject): boolean {
  return (
    fields.rowSource === 'hook' && session.steps > 0 && session.recall(AWAITING_SUMMARY) === session.steps - 1
  );
}

/**
 * After a mod's summary, the messages that it kept are written again under new uuids. Returns the
 * step that the copy follows, or null for a record that is no such copy.
 */
export function readKeptCopy(session: SessionWriter, fields: JsonObject): number | null {
  const original = placeOf(session, fields.copyOf);
  if (!original?.isPart) return null;
  const last = session.steps - 1;
  const window = session.window();
  if (presenceIn(window, original.step) !== 'absent') return last;
  const kept = [...window, { from: original.step, to: original.step }];
  if (session.readStep(last).type === 'compaction') session.amendCompaction(kept);
  else session.continueFrom(kept, 'branch');
  return last;
}

/** Call when `added` blocks have joined a compaction. What comes after its summary follows the messages that it kept. */
export function followKept(session: SessionWriter, { step, blocks }: Step, added: number): void {
  if (session.recall(AWAITING_SUMMARY) === step) return;
  const items = [...windowItems(session.window())];
  const end = items.at(-1);
  if (end?.step === step && end.block === undefined) return;
  const earlier = items.flatMap((item): WindowItem | WindowItem[] =>
    item.step === step && item.block === undefined ? blocks.map((_, block) => ({ step, block })) : item,
  );
  const later = Array.from({ length: added }, (_, index) => ({ step, block: blocks.length + index }));
  session.amendCompaction(toEntries([...earlier, ...later]));
}

export function readMicroBoundary(session: SessionWriter, record: SourceRecord): number {
  const fields = asObject(record.value);
  const metadata = asObject(fields.microcompactMetadata);
  const stubs = new Map<number, string>();
  for (const callId of asArray(metadata.compactedToolIds)) {
    const step = session.recall(resultKey(callId));
    if (step !== undefined) stubs.set(step, CLEARED);
  }
  let items = [...windowItems(withStubs(session.window(), stubs))];
  for (const uuid of asArray(metadata.clearedAttachmentUUIDs))
    items = withoutAttachment(session, items, uuid);
  return session.addCompaction({
    record,
    time: asTime(fields.timestamp),
    kind: 'micro',
    trigger: triggerOf(metadata),
    recordedTokensBefore: asCount(metadata.preTokens) || null,
    recordedTokensSaved: asCount(metadata.tokensSaved) ?? undefined,
    blocks: [],
    window: toEntries(items),
  });
}

function triggerOf({ trigger }: JsonObject): CompactionTrigger | null {
  return trigger === 'auto' || trigger === 'manual' ? trigger : null;
}

function preservedItems(session: SessionWriter, metadata: JsonObject): WindowItem[] {
  const listed = new Set<number>();
  for (const uuid of asArray(asObject(metadata.preservedMessages).uuids)) {
    const place = placeOf(session, uuid);
    if (place?.isPart) listed.add(place.step);
  }
  const segment = asObject(metadata.preservedSegment);
  const head = placeOf(session, segment.headUuid);
  const tail = placeOf(session, segment.tailUuid);
  if (listed.size === 0 && !tail) return [];
  // A head that the file lacks lies before its first line.
  const first = head ? head.step + (head.isPart ? 0 : 1) : 0;
  const isPreserved = (step: number): boolean =>
    listed.size > 0 ? listed.has(step) : step >= first && step <= (tail?.step ?? -1);
  return [...windowItems(session.window())].filter(({ step }) => isPreserved(step));
}

function withoutAttachment(session: SessionWriter, items: WindowItem[], uuid: unknown): WindowItem[] {
  const step = placeOf(session, uuid)?.step;
  const cleared = session.recall(attachmentKey(uuid));
  if (step === undefined || cleared === undefined) return items;
  return items.flatMap((item): WindowItem | WindowItem[] => {
    if (item.step !== step || item.stub !== undefined) return item;
    const blocks =
      item.block === undefined ? session.readStep(step).blocks.map((_, block) => block) : [item.block];
    return blocks.filter((block) => block !== cleared).map((block) => ({ step, block }));
  });
}
