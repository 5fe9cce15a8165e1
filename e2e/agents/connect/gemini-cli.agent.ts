import { expect, test } from 'vitest';
import { askGemini, geminiServer } from '../programs/gemini-cli';
import { connectedSandbox, expectMended, PIN, times } from '../support/connect';
import type { Answer } from '../support/scripted-server';
import { SUMMARY } from '../support/shop';

test('a connected Gemini CLI gets back what its compactions drop', async () => {
  const connected = connectedSandbox('gemini-cli');
  const { box } = connected;
  const planned: Answer[] = [];
  const { url, calls } = await geminiServer(box, planned);
  const say = (prompt: string) => askGemini(box, url, prompt, calls.length === 0 ? [] : undefined);
  await expectMended(connected, {
    calls,
    planned,
    say,
    finish: async () => {},
    compact: () => say('/compress'),
    read: (file_path) => ({ name: 'read_file', input: { file_path } }),
    recall: (query) => [{ calls: [{ name: 'mcp_memscope_recall', input: { query } }] }],
    fullTokens: 990_000,
  });
  // The prompt races the compaction. Where it loses, it is the first call with the summary, and is owed the note.
  const echoes = calls.filter(({ answer }) => answer.isEcho);
  expect(echoes.map((call) => times(call, PIN))).toEqual([times(echoes[0], SUMMARY)]);
});
