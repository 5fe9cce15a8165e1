import { appendFileSync, truncateSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { SessionReader } from '../store/session-reader';
import { listSessions } from '../store/sessions';
import { MAX_NESTING } from '../support/json';
import {
  importPath,
  importRecords,
  importText,
  jsonLines,
  tempFile,
  tempStore,
  windowLines,
} from '../testing/stores';
import { assistant, chain, result, user } from './formats/claude-code/testing/fixtures';
import { MAX_DOCUMENT_BYTES, MAX_LINE_BYTES } from './reading/limits';
import { FIXTURES, snapshot } from './testing/conformance';
import { writeFixture } from './testing/fixture';

const records = chain([user('Café?'), assistant('m1', 'Tea.'), user('More')]);
const [first, second, third] = records.map((record) => jsonLines([record])) as [string, string, string];
const log = first + second + third;
const nested = (depth: number) => `${'['.repeat(depth)}${']'.repeat(depth)}`;

/** Node 20 cannot write Zstandard, so this is a frame of blocks that are stored or are one byte repeated. */
function zstd(...blocks: (Buffer | { repeat: string; times: number })[]) {
  const framed = blocks.flatMap((block, index) => {
    const isStored = Buffer.isBuffer(block);
    const header = Buffer.alloc(3);
    const size = isStored ? block.length : block.times;
    header.writeUIntLE(size * 8 + (isStored ? 0 : 2) + Number(index === blocks.length - 1), 0, 3);
    return [header, isStored ? block : Buffer.from(block.repeat)];
  });
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38]), ...framed]);
}

describe('a lone surrogate', () => {
  test.each(['short', 'long '.repeat(500)])(
    'is one replacement mark in every view of the text (%#)',
    async (text) => {
      const read = async (mark: string) => {
        const imported = await importRecords(chain([user(`${mark}${text}`), result('c1', `${text}${mark}`)]));
        return [snapshot(imported), imported.session.title, imported.warnings];
      };
      expect(await read('\ud83d')).toEqual(await read('\ufffd'));
    },
  );

  test.each(FIXTURES)('changes no count of $format: $name', async (fixture) => {
    const marked = (text: string) => text.replace(/(?<=[a-z])\."/g, '.\\ud83d"');
    const imported = await importPath(writeFixture(fixture, marked));
    expect(snapshot(imported)[0]!.counts).toEqual(fixture.counts);
    const lines = windowLines(imported.reader);
    expect(lines.map((line) => line.replaceAll('\ufffd', ''))).toEqual(fixture.window);
  });
});

describe('a damaged line', () => {
  test.each([
    ['is torn', '{"type":"user","mess\n', 'not valid JSON'],
    ['is a run of NULs', '\0\0\0\0\n', 'not valid JSON'],
    ['is a bare value', '42\n', 'bare JSON value'],
    ['is nested too deeply', `${nested(MAX_NESTING + 1)}\n`, 'nested more than 500 levels'],
    ['only ever opens', `${'['.repeat(30_000_000)}\n`, 'nested more than 500 levels'],
  ])('that %s is named, and the rest is kept', async (_, line, cause) => {
    const { warnings, session, path } = await importText(first + second + line + third);
    expect(session.steps).toBe(3);
    expect(warnings).toEqual([{ file: path, line: 3, message: expect.stringContaining(cause) }]);
  });

  test('at the end is named, and is read once its rest has come', async () => {
    const early = await importText(log.slice(0, -20));
    expect([early.session.steps, early.warnings]).toMatchObject([2, [{ line: 3 }]]);
    appendFileSync(early.path, log.slice(-20));
    const late = await importPath(early.path, early.store);
    expect([late.session.steps, late.warnings]).toEqual([3, []]);
  });

  test('with bytes that are not UTF-8 is kept, and named', async () => {
    const { reader, warnings } = await importText(Buffer.from(log, 'latin1'));
    expect(windowLines(reader, 0)).toEqual(['prompt: Caf\ufffd?']);
    expect(warnings).toMatchObject([{ line: 1 }]);
  });
});

test.each(['```json', '// saved by hand', 'Exporting session: ses_1'])(
  'a document after the line %s is read, with a warning',
  async (line) => {
    const { session, warnings } = await importText(`${line}\n${JSON.stringify(records, null, 2)}\n`);
    expect([session.steps, warnings]).toMatchObject([3, [{ line: 1 }]]);
  },
);

test.each([
  ['2026-01-05 10:00:00', Date.UTC(2026, 0, 5, 10)],
  ['Mon, 05 Jan 2026 10:00:00 GMT', Date.UTC(2026, 0, 5, 10)],
  ['1767607200.5', Date.UTC(2026, 0, 5, 10) + 500],
  ['05/01/2026 10:00', null],
])('the time %s is read only if it can mean one thing', async (timestamp, time) => {
  expect((await importRecords(chain([user('Go', { timestamp })]))).session.startedAt).toBe(time);
});

describe('a compressed log', () => {
  test('reads as the plain one does', async () => {
    const imported = await importText(zstd(Buffer.from(first), Buffer.from(second + third)));
    expect(snapshot(imported)).toEqual(snapshot(await importText(log)));
  });

  test('that is cut short keeps what came before', async () => {
    const { session, warnings } = await importText(
      zstd(Buffer.from(first + second), Buffer.from(third)).subarray(0, -9),
    );
    expect(session.steps).toBe(2);
    expect(warnings).toMatchObject([{ line: 3, message: expect.stringContaining('cut short') }]);
    await expect(importText(gzipSync(log).subarray(0, 12))).rejects.toThrow('cannot be unpacked');
  });
});

describe('limits', () => {
  test('nesting up to the limit is read, and a document past it is refused', async () => {
    const input = JSON.parse(nested(MAX_NESTING - 10));
    const deep = chain([assistant('m1', { type: 'tool_use', id: 'c', name: 'T', input: { input } })]);
    expect(windowLines((await importRecords(deep)).reader)[0]).toContain(nested(MAX_NESTING - 10));
    await expect(importText(`{\n"messages": ${nested(100_000)}\n}`)).rejects.toThrow(
      'line 1: the JSON is nested more than 500 levels deep.',
    );
  });

  test('a line over its limit stops the import, and what came before is kept', async () => {
    const path = tempFile(log);
    truncateSync(path, log.length + MAX_LINE_BYTES + 1024);
    const store = tempStore();
    await expect(importPath(path, store)).rejects.toThrow(
      `${path}, line 4: the line is over the limit of 256 MiB.`,
    );
    expect(listSessions(store)).toMatchObject([{ steps: 3, complete: false }]);
  });

  test('a document over its limit is refused unread', async () => {
    const path = tempFile(`{\n${'"a": 1,\n'.repeat(100)}`);
    truncateSync(path, MAX_DOCUMENT_BYTES + 1);
    await expect(importPath(path)).rejects.toThrow('over the limit of 500 MiB: save it as JSON Lines');
  });

  test('a small file that unpacks to far more than any log does is refused', async () => {
    const line = [{ repeat: ' ', times: 131_072 }, Buffer.from('\n')];
    const bomb = zstd(Buffer.from(log), ...Array.from({ length: 1000 }, () => line).flat());
    await expect(importText(bomb)).rejects.toThrow(
      'unpacks to over 64 MiB, the limit for a file of its size',
    );
  });

  test('a tool result of 13 million characters is stored whole', async () => {
    const { store, session } = await importRecords(
      chain([user('Go'), result('c1', 'log line\n'.repeat(1_450_000))]),
    );
    expect(new SessionReader(store, session.id).readStep(1).blocks[0]?.text).toHaveLength(13_050_000);
  });
});
