import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MemscopeError } from '../../../../shared/model/errors';
import { asAddress, type StoreContents, type StoreNode } from '../../tree-store/contents';

const LOG_RECORD_BYTES = 320;
const TREE_RECORD_BYTES = 288;
const ENTRY = /^#(\d+) (\d{4}-\d\d-\d\d)(?: (.*))?$/s;

export function isOptMemStore(path: string): boolean {
  const log = join(path, 'LOG.txt');
  try {
    if (!statSync(log).isFile()) return false;
    const first = Buffer.alloc(LOG_RECORD_BYTES);
    const file = openSync(log, 'r');
    readSync(file, first);
    closeSync(file);
    return first.at(-1) === 0x0a && first.toString('latin1').startsWith('#0 ');
  } catch {
    return false;
  }
}

/** Records are cut by bytes before they are decoded. A short last one is still being written. */
function fixedRecords(file: string, bytes: number): string[] {
  const content = readFileSync(file);
  return Array.from({ length: Math.floor(content.length / bytes) }, (_, index) =>
    content.toString('utf8', index * bytes, (index + 1) * bytes).trimEnd(),
  );
}

function readNodes(folder: string): StoreNode[] {
  const widths = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d+$/.test(name)) : [];
  return widths.flatMap((width) => {
    const file = join(folder, width);
    return fixedRecords(file, TREE_RECORD_BYTES).flatMap((text, index) => {
      const address = asAddress(Math.log2(Number(width)), index);
      return address?.level && text !== '' ? { ...address, text, file, line: index + 1 } : [];
    });
  });
}

/** OptMem budgets its view in lines. */
function readSettings(file: string): StoreContents['settings'] {
  const config = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const lines = Number(/^[ \t]*WAKE_LINES[ \t]*=[ \t]*(\d{1,7})[ \t]*(?:#.*)?$/m.exec(config)?.[1]);
  if (!lines) return {};
  return { measure: 'lines', chatHigh: lines, chatLow: lines, compactionHigh: lines, compactionLow: lines };
}

export function readOptMemStore(path: string): StoreContents {
  // The tree is read first, so that it names no entry that a live writer added after we looked.
  const parents = readNodes(join(path, 'TREE'));
  const file = join(path, 'LOG.txt');
  const warnings: StoreContents['warnings'] = [];
  const messages = fixedRecords(file, LOG_RECORD_BYTES).map((record, index) => {
    const [, id, date = null, text = ''] = ENTRY.exec(record) ?? [];
    if (record === '') warnings.push({ file, line: index + 1, message: `Entry #${index} is blank.` });
    else if (Number(id) !== index) {
      throw new MemscopeError(
        'bad-input',
        `${file}, line ${index + 1}: this record should start with "#${index} " and a date.`,
      );
    }
    return { kind: 'note', text, date };
  });
  // An entry is its own leaf.
  const leaves = messages.map(({ text }, index) => ({
    level: 0,
    index,
    text: `note: ${text}`,
    file,
    line: index + 1,
  }));
  const settings = readSettings(join(path, 'config'));
  return { name: basename(path), messages, nodes: [...leaves, ...parents], view: null, settings, warnings };
}
