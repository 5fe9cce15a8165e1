import type { TreeNodesEvent, TreeViewEvent } from '../../../shared/model/imported-tree';
import { childrenOf, endOf, nameOf, startOf } from '../../../shared/model/tree';
import { asArray, asNumber, asObject, type JsonObject } from '../../support/json';
import { isNew } from '../digests';
import { contentId } from '../fields';
import { asAddress, type StoreContents, type StoreNode } from './contents';

const MESSAGES_PER_PAGE = 256;
const MAX_WARNINGS = 200;

/** The last of duplicates wins. A parent can precede its children on disk, so levels go in order. */
function soundNodes({ nodes, messages, warnings }: StoreContents): Map<string, StoreNode> {
  const latest = new Map(nodes.map((node) => [nameOf(node), node]));
  const sound = new Map<string, StoreNode>();
  for (const node of [...latest.values()].sort((a, b) => a.level - b.level || a.index - b.index)) {
    const missing = childrenOf(node).find((child) => !sound.has(nameOf(child)));
    let fault = missing && `lacks its child ${nameOf(missing)}`;
    if (node.text.trim() === '') fault = 'is empty';
    if (endOf(node) > messages.length) fault = `lies beyond the log's ${messages.length} messages`;
    if (!fault) sound.set(nameOf(node), node);
    else
      warnings.push({
        file: node.file,
        line: node.line,
        message: `Node ${nameOf(node)} ${fault}, and is left out.`,
      });
  }
  return sound;
}

function viewFault(lines: unknown, count: number, built: Map<string, StoreNode>): string | null {
  if (!Array.isArray(lines)) return 'is not a list of lines';
  let covered = 0;
  for (const pair of lines) {
    const line = asAddress(asArray(pair)[0], asArray(pair)[1]);
    if (!line) return 'has a line that is not a [level, index] pair';
    if (startOf(line) !== covered) return `has a gap or an overlap at ${nameOf(line)}`;
    if (line.level > 0 && !built.has(nameOf(line))) return `shows ${nameOf(line)}, which is not built`;
    covered = endOf(line);
  }
  return covered > count ? `covers ${covered} messages, of ${count}` : null;
}

function viewRecord(
  { view, messages, settings, warnings }: StoreContents,
  built: Map<string, StoreNode>,
): TreeViewEvent {
  const fault = view && viewFault(view.lines, messages.length, built);
  if (view && fault) {
    warnings.push({
      file: view.file,
      line: null,
      message: `The saved view ${fault}; a reconstructed one is shown.`,
    });
  }
  return {
    type: 'tree-view',
    lines: view && !fault ? (view.lines as TreeViewEvent['lines']) : null,
    settings,
  };
}

function nodePages(count: number, built: Map<string, StoreNode>): TreeNodesEvent[] {
  const pages = Array.from(
    { length: Math.ceil(count / MESSAGES_PER_PAGE) },
    (_, page): TreeNodesEvent => ({ type: 'tree-nodes', page, nodes: [] }),
  );
  for (const node of built.values()) {
    pages[Math.floor((endOf(node) - 1) / MESSAGES_PER_PAGE)]?.nodes.push([node.level, node.index, node.text]);
  }
  return pages;
}

/** What is new in a store since `cursor`. Messages only grow; nodes and the view can also change or go. */
export function* storeRecords(
  format: string,
  contents: StoreContents,
  cursor: JsonObject,
): Generator<JsonObject> {
  const { messages, name, warnings } = contents;
  const built = soundNodes(contents);
  const view = viewRecord(contents, built);
  const digests = { ...asObject(cursor.digests) };
  cursor.digests = digests;

  if (isNew(digests, 'store', format))
    yield { type: `${format}-store`, id: contentId(format, messages[0] ?? null), name };
  for (let id = asNumber(cursor.messages) ?? 0; id < messages.length; id++) {
    cursor.messages = id + 1;
    yield { type: 'message', i: id, ...messages[id] };
  }
  for (const page of nodePages(messages.length, built))
    if (isNew(digests, `page ${page.page}`, page)) yield { ...page };
  if (isNew(digests, 'view', view)) yield { ...view };
  for (const warning of warnings.slice(0, MAX_WARNINGS)) {
    if (isNew(digests, contentId('warning', warning), null)) yield { type: 'warning', ...warning };
  }
  const unlisted = warnings.length - MAX_WARNINGS;
  if (unlisted > 0 && isNew(digests, 'unlisted', unlisted)) {
    yield { type: 'warning', line: null, message: `${unlisted} more faults in this store are not listed.` };
  }
}
