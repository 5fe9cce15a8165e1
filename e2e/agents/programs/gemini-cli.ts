import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { gemini } from '../protocols/gemini';
import { MADE_UP_KEY, type Sandbox } from '../support/sandbox';
import { type Answer, scriptedServer } from '../support/scripted-server';
import { SUMMARY } from '../support/shop';

const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
};

/** Gemini CLI takes one prompt in each run. */
export function askGemini(box: Sandbox, url: string, prompt: string, resume = ['--resume', 'latest']) {
  box.write('home/.gemini/settings.json', SETTINGS);
  const args = ['--yolo', '--model', 'gemini-2.5-pro', ...resume, '-p', prompt];
  const env = {
    GEMINI_API_KEY: MADE_UP_KEY,
    GEMINI_CLI_NO_RELAUNCH: 'true',
    GOOGLE_GEMINI_BASE_URL: url,
    NODE_COMPILE_CACHE: join(box.root, 'tmp/compiled'),
  };
  return box.start('@google/gemini-cli/bundle/gemini.js', args, env).finish();
}

/** Gives the planned answers in turn, and a summary when Gemini CLI compresses. */
export function geminiServer(box: Sandbox, planned: Answer[]) {
  const chats = join(box.home, '.gemini/tmp/project/chats');
  const hasCompressed = () =>
    readdirSync(chats).some(
      (name) => name.endsWith('.jsonl') && readFileSync(join(chats, name), 'utf8').includes('removeIds'),
    );
  return scriptedServer(box, gemini, async ({ path, parts }) => {
    if (!path.includes(':stream'))
      return { text: `<state_snapshot>\n${SUMMARY}\n</state_snapshot>`, aside: true };
    if (parts.at(-1)?.text !== '/compress') return planned.shift() ?? { text: 'That is done.' };
    // Without a terminal, the command also goes to the model as a prompt, and the answer ends the process.
    await vi.waitUntil(hasCompressed, { timeout: 60_000 });
    return { text: 'As you wish.', aside: true, isEcho: true };
  });
}
