import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { MEMORY_EXPORT_FORMATS } from '../../shared/model/procedures';
import { activeMarkup, HOSTILE, rawControls } from '../testing/hostile';
import { tempFile, tempFolder } from '../testing/stores';
import { exportMemory } from './export';
import { importNotes } from './notes/notes';
import { learn } from './procedures/learn';
import { calls, create, finish, withModel } from './testing/helpers';

async function exported(text: string) {
  const texts = { description: text.slice(-130), when_to_use: text, content: text };
  const helpers = await withModel([calls(create('fix-it.json', texts)), finish()]);
  await learn(helpers, { requestId: 'r', load: () => ({ name: 'a.txt', text, sessionId: null }) });
  for (const target of ['memory', 'user'] as const)
    importNotes(helpers.store, target, `${text}\n§\nLast.`, 0);
  const folder = tempFolder();
  const paths = exportMemory(helpers.store, { folder, formats: MEMORY_EXPORT_FORMATS, overwrite: false });
  const files = paths.map((path) => [
    relative(folder, path).replaceAll('\\', '/'),
    readFileSync(path, 'utf8'),
  ]);
  return { store: helpers.store, files: Object.fromEntries(files) as Record<string, string> };
}

test('notes, procedures, skills and trajectories are written in their own formats', async () => {
  const { files } = await exported('Say: "hi"');
  expect(files['MEMORY.md']).toBe('Say: "hi"\n§\nLast.');
  expect(JSON.parse(files['procedures/fix-it.json'])).toEqual({
    filename: 'fix-it.json',
    description: 'Say: "hi"',
    'when-to-use': 'Say: "hi"',
    content: 'Say: "hi"',
    sources: ['session/trajectories/a.txt'],
    version: 1,
  });
  expect(files['fix-it/SKILL.md']).toMatch(
    /^---\nname: "fix-it"\ndescription: "Say: \\"hi\\" When to use: .*"\n---\n/,
  );
  expect(JSON.parse(files['session/trajectories/a.txt.json']).content).toBe('Say: "hi"');
});

test.each([HOSTILE, HOSTILE.replace('```', '')])(
  'script, images and controls stay inert in every file',
  async (text) => {
    const { files } = await exported(text);
    expect(Object.keys(files)).toHaveLength(5);
    for (const [name, content] of Object.entries(files)) {
      expect(content).toContain('alert(1)');
      expect([name, rawControls(content), name.endsWith('.md') ? activeMarkup(content) : []]).toEqual([
        name,
        [],
        [],
      ]);
    }
  },
);

test("an agent's own file is not replaced unasked, and then nothing is written", async () => {
  const { store } = await exported('Ours.');
  const folder = tempFolder();
  tempFile('Theirs.', 'USER.md', folder);
  expect(() => exportMemory(store, { folder, formats: ['notes'], overwrite: false })).toThrow(
    'exists and differs',
  );
  expect([readdirSync(folder), readFileSync(join(folder, 'USER.md'), 'utf8')]).toEqual([
    ['USER.md'],
    'Theirs.',
  ]);
});
