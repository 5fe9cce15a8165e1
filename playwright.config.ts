import { availableParallelism } from 'node:os';
import { defineConfig } from '@playwright/test';
import type { DoorOption } from './e2e/support/fixtures';
import { findTestBrowser, QUIET_BROWSER_ARGS } from './scripts/browser.js';

/** Every test runs through both doors. The desktop's are skipped where Electron cannot start. */
export default defineConfig<DoorOption>({
  testDir: 'e2e',
  globalSetup: './e2e/support/build-first.ts',
  // Each test has a store, a host and a browser page to itself.
  fullyParallel: true,
  workers: Math.min(availableParallelism(), 4),
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 800 },
    launchOptions: { executablePath: findTestBrowser(), args: QUIET_BROWSER_ARGS },
    // Without a GPU, a spinner takes a good part of a core.
    contextOptions: { reducedMotion: 'reduce' },
    screenshot: 'only-on-failure',
  },
  projects: [
    { name: 'browser', use: { door: 'browser' } },
    { name: 'desktop', use: { door: 'desktop' } },
  ],
});
