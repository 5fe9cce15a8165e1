import { toEntries, type WindowEntry, type WindowItem, windowItems } from '../../../../shared/model/window';
import type { SessionWriter, SourceRecord } from '../../../store/drafts';
import { asArray, asCount, asObject, asString, type JsonObject } from '../../../support/json';
import { contentParts, draftText } from '../../../wire/blocks';
import { asTime } from '../../fields';
import { asNew, matchWindow, placeInCompaction } from '../../match-window';
import { compactionSummary, piMessage } from './messages';

/** Where an entry lies: `step` is its own, or for a bookkeeping entry the last one on its path. */
export interface Place {
  step: number;
  isStep: boolean;
}

export function rememberPlace(writer: SessionWriter, id: string, { step, isStep }: Place): void {
  writer.remember(`${isStep ? 'step' : 'after'}:${id}`, step);
}

export function recallPlace(writer: SessionWriter, id: string): Place | undefined {
  const own = writer.recall(`step:${id}`);
  const step = own ?? writer.recall(`after:${id}`);
  return step === undefined ? undefined : { step, isStep: own !== undefined };
}

/** Version 1 entries have no ids, and are named by their position, with the header as 0. */
export function positionId(index: number): string {
  return `#${index}`;
}

export function firstKeptId(entry: JsonObject): string | undefined {
  const index = asCount(entry.firstKeptEntryIndex);
  return asString(entry.firstKeptEntryId) ?? (index === null ? undefined : positionId(index));
}

/** The summary comes first, then the entries from the first kept one, which lie before this line. */
export function addCompaction(writer: SessionWriter, record: SourceRecord, parentStep: number): number {
  const entry = asObject(record.value);
  const step = writer.steps;
  const place = recallPlace(writer, firstKeptId(entry) ?? '');
  const cut = place ? place.step + (place.isStep ? 0 : 1) : step;
  const tail = asArray(entry.retainedTail).flatMap((message) => piMessage(asObject(message))?.blocks ?? []);
  const placed = compactionSummary(entry.summary).map(asNew);
  const copied = tail.length > 0 && !place ? matchWindow(writer, tail).placed : [];
  const { blocks, window } = placeInCompaction(writer, [...placed, ...copied]);
  writer.remember(`cut:${step}`, cut);
  writer.remember(`parent:${step}`, parentStep);
  return writer.addCompaction({
    kind: 'summary',
    recordedTokensBefore: asCount(entry.tokensBefore),
    record,
    time: asTime(entry.timestamp),
    blocks,
    window: [...window, ...toEntries(keptFrom(writer, writer.window(), cut))],
  });
}

/** A cut can reach back past an earlier compaction's, and so bring messages back. */
function keptFrom(writer: SessionWriter, window: WindowEntry[], cut: number): WindowItem[] {
  let kept: WindowItem[] = [];
  let entries = window;
  let end = Number.POSITIVE_INFINITY;
  while (end > cut) {
    const items = [...windowItems(entries)];
    const earlier = items.slice(0, 1).find(({ step }) => writer.recall(`cut:${step}`) !== undefined)?.step;
    kept = [...items.filter(({ step }) => step >= cut && step < end && step !== earlier), ...kept];
    if (earlier === undefined) break;
    end = Math.min(end, writer.recall(`cut:${earlier}`) ?? 0);
    entries = writer.window(writer.recall(`parent:${earlier}`) ?? -1);
  }
  return kept;
}

/** Replaces or removes one earlier entry in later requests. */
export function editContext(writer: SessionWriter, entry: JsonObject): void {
  const target = recallPlace(writer, asString(entry.targetId) ?? '');
  if (!target?.isStep) return;
  const { content } = asObject(entry.replacement);
  const items = [...windowItems(writer.window())].flatMap((item): WindowItem[] => {
    if (item.step !== target.step) return [item];
    if (content === undefined) return [];
    return [{ step: item.step, stub: draftText({ kind: 'injected', ...contentParts(content) }) }];
  });
  writer.continueFrom(toEntries(items), 'prune');
}
