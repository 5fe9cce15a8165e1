import { toEntries, type WindowEntry, windowItems } from '../../../../shared/model/window';
import { asObject, asString, type JsonObject } from '../../../support/json';
import { type BlockDraft, draftText, textBlocks } from '../../../wire/blocks';
import { responseItem } from '../../../wire/read/responses';
import { asKept, asNew, heldBlocks, matchWindow, type Placed, placeInCompaction } from '../../match-window';
import { looksInjected } from './items';
import type { Reading } from './state';
import { declareTools, isToolList } from './tools';

/** How much of the user's latest messages a local compaction keeps. */
const KEPT_PROMPT_TOKENS = 20_000;

export function addCompaction(reading: Reading, payload: JsonObject): void {
  const { state, writer, record, time } = reading;
  const summary = asString(payload.message)?.toWellFormed() ?? '';
  const history = Array.isArray(payload.replacement_history) ? payload.replacement_history : null;
  // A summary is new even if the last one had the same words.
  const placed = history
    ? matchWindow(writer, copiedBlocks(history, summary)).placed.map((one) =>
        one.draft.kind === 'summary' ? asNew(one.draft) : one,
      )
    : recentPrompts(reading);
  if (!placed.some(({ draft }) => draft.kind === 'summary')) {
    placed.push(...textBlocks('summary', summary).map(asNew));
  }
  const { blocks, window } = placeInCompaction(writer, placed);
  const tools = history?.filter(isToolList) ?? [];
  const step = state.instructions;
  const holdsInstructions =
    (state.instructionsAreItem && tools.length > 0) || placed.some(({ source }) => source?.step === step);
  const instructions: WindowEntry[] = step === null || holdsInstructions ? [] : [{ from: step, to: step }];
  writer.addCompaction({
    kind: 'summary',
    record,
    time,
    blocks,
    window: [...instructions, ...window],
  });
  if (tools.length > 0) declareTools(reading, tools, false);
  state.openCalls = [];
  state.response = null;
  state.unconfirmed = null;
}

function copiedBlocks(items: unknown[], summary: string): BlockDraft[] {
  const blocks = items.flatMap((item) => responseItem(asObject(item))?.blocks ?? []);
  // The model gets a local summary as a user message, in some versions inside a template.
  const summaryBlock = summary
    ? blocks.findLast((block) => block.kind === 'prompt' && draftText(block).includes(summary))
    : undefined;
  return blocks.map((block) => {
    if (block === summaryBlock) return { ...block, kind: 'summary' };
    return block.kind === 'prompt' && looksInjected(block) ? { ...block, kind: 'injected' } : block;
  });
}

/** What Codex rebuilds when a compaction has no `replacement_history`. */
function recentPrompts({ writer }: Reading): Placed[] {
  const kept: Placed[] = [];
  let tokens = 0;
  for (const source of heldBlocks(writer).reverse()) {
    if (source.content.kind !== 'prompt') continue;
    if (tokens >= KEPT_PROMPT_TOKENS) break;
    tokens += source.content.tokens;
    kept.push(asKept(source));
  }
  return kept.reverse();
}

/** Withdraws the last turns, each from its prompt on. They stay in the file, and so stay steps. */
export function rollBack({ state, writer }: Reading, turns: number): void {
  const items = [...windowItems(writer.window())];
  let end = items.length;
  let left = turns;
  for (let index = items.length - 1; index >= 0 && left > 0; index--) {
    const item = items[index];
    if (item && writer.readStep(item.step).blocks[item.block ?? 0]?.kind === 'prompt') {
      end = index;
      left--;
    }
  }
  if (end === items.length) return;
  writer.continueFrom(toEntries(items.slice(0, end)), 'rewind');
  state.response = null;
  state.unconfirmed = null;
}
