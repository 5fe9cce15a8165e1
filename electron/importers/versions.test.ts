import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { digestOfRows } from '../store/rederive/derived-rows';
import { loadRecorderState, sessionsOfSource } from '../store/sessions';
import { sourceOfFile } from '../store/sources';
import { importPath } from '../testing/stores';
import { IMPORTERS } from './registry';
import { FIXTURES } from './testing/conformance';
import { DATABASES } from './testing/databases';
import { writeFixture } from './testing/fixture';
import recorded from './versions.json';

const IS_BUMPING = process.env.npm_lifecycle_event === 'bump-importers';
const versions: Record<string, { version: number; digest: string }> = {};

/** All that is stored for the format's fixtures, with the state from which an import would go on. */
async function outputOf(format: string) {
  const logs = FIXTURES.filter((it) => it.format === format).map((fixture) => writeFixture(fixture));
  if (DATABASES[format]) logs.push(DATABASES[format]());
  const output: unknown[] = [];
  for (const log of logs) {
    const { store, warnings } = await importPath(log);
    const source = sourceOfFile<any>(store, log)!;
    output.push(source.progress.state, ...warnings.map(({ line, message }) => [line, message]));
    for (const { key, id } of sessionsOfSource(store, source.key))
      output.push(id, loadRecorderState(store, key), digestOfRows(store, key));
  }
  return JSON.stringify(output);
}

test.each(IMPORTERS.map(({ format }) => format))(
  'the version of %s stands for what it makes of its fixtures',
  async (format) => {
    const output = await outputOf(format);
    // The digest covers the number, so that neither can be changed without the other.
    const entryFor = (version: number) => ({
      version,
      digest: createHash('sha256').update(`${version} ${output}`).digest('hex').slice(0, 16),
    });
    const { version, digest } = recorded[format] ?? { version: 0 };
    const isCurrent = entryFor(version).digest === digest;
    versions[format] = entryFor(isCurrent ? version : version + 1);
    const advice = `What ${format} derives has changed. If you meant that, run "npm run bump-importers", so that stored sessions get it too.`;
    expect(isCurrent || IS_BUMPING, advice).toBe(true);
  },
);

afterAll(() => {
  if (!IS_BUMPING) return;
  const sorted = Object.entries({ ...recorded, ...versions }).sort(([a], [b]) => (a < b ? -1 : 1));
  writeFileSync(
    join(import.meta.dirname, 'versions.json'),
    `${JSON.stringify(Object.fromEntries(sorted), null, 2)}\n`,
  );
});
