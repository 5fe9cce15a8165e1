import { asObject, asObjects } from '../../../support/json';
import { namespacedToolBlocks } from '../../../wire/read/preamble';
import type { Reading } from './state';

export function isToolList(item: unknown): boolean {
  return asObject(item).type === 'additional_tools';
}

/** Codex declares its tools in items of the history. A later item adds to them, and a compaction starts anew. */
export function declareTools({ state, writer, record }: Reading, items: unknown[], adds: boolean): void {
  const blocks = items.flatMap((item) => asObjects(asObject(item).tools)).flatMap(namespacedToolBlocks);
  const number = writer.setPreamble({ record, blocks, keeps: adds ? () => true : undefined });
  state.tools.push([writer.steps, number]);
}

/** Goes back to the tools that were declared when the history ended with `step`. */
export function restoreTools({ state, writer }: Reading, step: number): void {
  const [, number] = state.tools.findLast(([from]) => from <= step) ?? [];
  if (number === undefined || number === state.tools.at(-1)?.[1]) return;
  writer.restorePreamble(number);
  state.tools.push([writer.steps, number]);
}
