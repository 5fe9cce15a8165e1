import { join } from 'node:path';
import { namesIn } from '../../../support/files';
import { asArray, asNumber, asObject, isObject, type JsonObject } from '../../../support/json';
import type { Extractor } from '../../importer';
import { smallJson } from '../../reading/small-file';
import { isLegacyEvent } from './legacy-events';
import { DETAILS_KIND, isSdkEvent, USAGE_KIND } from './sdk-events';

export const UNREADABLE_KIND = 'UnreadableEventFile';

const EVENT_FILE = /^(?:event-)?(\d+)(?:-[\w-]+)?\.json$/;
const FILES_TO_JUDGE_BY = 3;

/** A conversation is a folder whose `events` folder has one numbered file for each event. */
export const conversationFolder: Extractor = {
  claims: (path) =>
    eventFiles(path)
      .slice(0, FILES_TO_JUDGE_BY)
      .map(({ file }) => smallJson(file))
      .some((event) => isSdkEvent(event) || isLegacyEvent(event)),
  marks: ['events'],
  signs: (path) => [join(path, 'base_state.json'), eventFiles(path).at(-1)?.file ?? join(path, 'events')],
  *changes(path, cursor) {
    yield* stateChanges(asObject(smallJson(join(path, 'base_state.json'))), cursor);
    const files = eventFiles(path).filter(({ index }) => index > (asNumber(cursor.lastEvent) ?? -1));
    for (const entry of files) {
      const event = smallJson(entry.file);
      const isHalfWritten = !isObject(event) && entry === files.at(-1);
      if (isHalfWritten) return;
      cursor.lastEvent = entry.index;
      yield isObject(event) ? event : { kind: UNREADABLE_KIND, file: entry.file };
    }
  },
};

/** Takes only what we show: the state file also holds the agent's settings and secrets. */
function* stateChanges(state: JsonObject, cursor: JsonObject): Generator<JsonObject> {
  if (typeof state.id !== 'string') return;
  if (!cursor.described) {
    cursor.described = true;
    const { model, max_input_tokens } = asObject(asObject(state.agent).llm);
    const directory = asObject(state.workspace).working_dir;
    yield { kind: DETAILS_KIND, id: state.id, model, max_input_tokens, directory };
  }
  const stats = asObject(state.stats);
  for (const [name, metrics] of Object.entries(
    asObject(stats.usage_to_metrics ?? stats.service_to_metrics),
  )) {
    const key = `usages:${name}`;
    const usages = asArray(asObject(metrics).token_usages);
    for (let index = asNumber(cursor[key]) ?? 0; index < usages.length; index++) {
      cursor[key] = index + 1;
      yield { ...asObject(usages[index]), kind: USAGE_KIND };
    }
  }
}

function eventFiles(path: string): { index: number; file: string }[] {
  const folder = join(path, 'events');
  return namesIn(folder)
    .map((name) => ({ index: Number(EVENT_FILE.exec(name)?.[1]), file: join(folder, name) }))
    .filter(({ index }) => !Number.isNaN(index))
    .sort((a, b) => a.index - b.index);
}
