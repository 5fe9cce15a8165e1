import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { test as base, expect, type Page } from '@playwright/test';
import { createSandbox, type Sandbox } from '../../electron/host/testing/sandbox';
import { findElectronPackage, findElectronRuntime, hasDisplay } from '../../electron/support/desktop-runtime';
import { type App, openInBrowser, openOnDesktop } from './doors';

export { expectAccessible } from './accessibility';
export type { App };
export { expect };

export interface DoorOption {
  door: 'browser' | 'desktop';
}

interface Fixtures {
  /** The test's own home folder and store. Change `env`, or write logs, before `launch`. */
  sandbox: Sandbox;
  /** Starts Memscope with these paths as its arguments. An uncaught error in the page fails the test. */
  launch(...paths: string[]): Promise<App>;
  skipWithoutRuntime: undefined;
}

const NO_DESKTOP = "Electron's runtime or a display is missing";
const runtime = hasDisplay(process) ? findElectronRuntime(findElectronPackage(), process.env) : null;
if (!runtime && process.env.MEMSCOPE_REQUIRE_DESKTOP) throw new Error(NO_DESKTOP);

export const test = base.extend<DoorOption & Fixtures>({
  door: ['browser', { option: true }],
  skipWithoutRuntime: [
    async ({ door }, use) => {
      base.skip(door === 'desktop' && !runtime, NO_DESKTOP);
      await use(undefined);
    },
    { auto: true },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  sandbox: async ({}, use) => {
    const sandbox = createSandbox();
    await use(sandbox);
    sandbox.remove();
  },
  launch: async ({ door, sandbox, context }, use) => {
    const apps: App[] = [];
    const pageErrors: Error[] = [];
    context.on('weberror', (fault) => pageErrors.push(fault.error()));
    await use(async (...paths) => {
      const app =
        door === 'desktop'
          ? await openOnDesktop(runtime!, sandbox, paths)
          : await openInBrowser(await context.newPage(), sandbox, paths);
      if (door === 'desktop') app.page.on('pageerror', (error) => pageErrors.push(error));
      apps.push(app);
      return app;
    });
    const uncaught = [...pageErrors];
    for (const app of apps) await app.close();
    expect(uncaught).toEqual([]);
  },
});

/** For a test that only `npm run test:long` runs, such as one on a large real log. */
export const LONG_ONLY = { tag: '@long-only' };

/** The path of a real log, such as `pi/two-compactions.jsonl`. Skips the test where the samples are absent. */
export function sample(name: string): string {
  const path = fileURLToPath(new URL(`../../../shared/samples/${name}`, import.meta.url));
  test.skip(!existsSync(path), 'The samples are not in ../shared/samples');
  return path;
}

/** The field of Open logs, once the folder's path has arrived in it, to which a text would else be appended. */
export async function pathField(page: Page) {
  const field = page.getByRole('textbox', { name: 'Path of a file or folder' });
  await expect(field).not.toHaveValue('');
  return field;
}
