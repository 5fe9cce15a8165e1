import { defineConfig } from '@playwright/test';
import type { DoorOption } from './e2e/support/fixtures';
import { findChromium, QUIET_BROWSER_ARGS } from './scripts/browser.js';

/** Every test runs through both doors. The desktop's are skipped where Electron cannot start. */
export default defineConfig<DoorOption>({
  testDir: 'e2e',
  globalSetup: './e2e/support/build-first.ts',
  // Each test has a host with several threads to itself, as well as a browser.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  // A test that passes only at its second try is listed as flaky.
  retries: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 800 },
    launchOptions: { executablePath: findChromium(), args: QUIET_BROWSER_ARGS },
    screenshot: 'only-on-failure',
  },
  projects: [
    { name: 'browser', use: { door: 'browser' } },
    { name: 'desktop', use: { door: 'desktop' } },
  ],
});
