import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { npm, succeeds } from './run.js';

const NAMES = ['chromium', 'google-chrome-stable', 'google-chrome', 'chromium-browser'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];

/** Keeps Chromium from calling its maker, which stalls on a closed network. */
export const QUIET_BROWSER_ARGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-component-update',
  '--disable-sync',
];

export const HOW_TO_GET_A_BROWSER =
  'The end-to-end tests need Chromium: install it (such as with "sudo apt-get install chromium"), or set MEMSCOPE_CHROMIUM to its executable.';

function onPath(name) {
  return (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
}

/** The executable of a Chromium: the one named, one on PATH, one in a usual place, or Playwright's own. */
export function findChromium() {
  const installed =
    process.env.MEMSCOPE_CHROMIUM || [...NAMES.flatMap(onPath), ...USUAL_PLACES].find(existsSync);
  if (installed) return installed;
  const playwrights = createRequire(import.meta.url)('@playwright/test').chromium.executablePath();
  return existsSync(playwrights) ? playwrights : undefined;
}

/** Tells whether there is a browser afterwards. */
export function ensureChromium() {
  if (findChromium()) return true;
  console.error('Installing Chromium for the end-to-end tests.');
  if (process.getuid?.() === 0 && onPath('apt-get').some(existsSync)) {
    const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
    succeeds('apt-get', ['update', '-qq'], options);
    succeeds(
      'apt-get',
      ['install', '-qq', '-y', '--no-install-recommends', 'chromium', 'fonts-dejavu-core'],
      options,
    );
  }
  if (!findChromium()) npm(['exec', '--', 'playwright', 'install', 'chromium'], { timeout: 300_000 });
  return findChromium() !== undefined;
}
