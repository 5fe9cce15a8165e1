import { _electron, type Page } from '@playwright/test';
import { builtFile } from '../../electron/host/testing/built';
import type { Sandbox } from '../../electron/host/testing/sandbox';
import { type Served, serve } from '../../electron/host/testing/serve';
import { readDiscovery } from '../../electron/support/discovery';

/** A running Memscope, behind either door. */
export interface App {
  page: Page;
  /** Goes to a route, such as `#/library`. */
  goto(hash: string): Promise<void>;
  /** Calls the contract, and gives the value or throws the failure. */
  call(name: string, input?: unknown): Promise<any>;
  /** Where an agent connects. Turns the desktop app's server on. */
  agentServer(): Promise<{ url: string; token: string }>;
  /** The `memscope serve` process; null behind the desktop door. */
  served: Served | null;
  close(): Promise<unknown>;
}

const gotoHash = (page: Page) => (hash: string) =>
  page.evaluate((to) => {
    location.hash = to;
  }, hash);

export async function openInBrowser(page: Page, sandbox: Sandbox, paths: string[]): Promise<App> {
  const served = await serve(sandbox, ['serve', '--port', '0', ...paths]);
  await page.goto(served.pageUrl).catch(async (error) => {
    await served.stop();
    throw error;
  });
  const close = () => served.stop();
  return { page, goto: gotoHash(page), call: served.call, agentServer: async () => served, served, close };
}

export async function openOnDesktop(executablePath: string, sandbox: Sandbox, paths: string[]): Promise<App> {
  const args = [builtFile('..'), ...paths];
  const electron = await _electron.launch({ executablePath, args, env: sandbox.env, cwd: sandbox.home });
  const page = await electron.firstWindow();
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.waitForURL(/^memscope:/);
  const call: App['call'] = async (name, input = {}) => {
    const reply = await page.evaluate((args) => (window as any).memscope.call(...args), [name, input]);
    if (!reply.ok) throw Object.assign(new Error(reply.error.message), reply.error);
    return reply.value;
  };
  const agentServer = () =>
    call('shell.setAgentServer', { on: true }).then(() => readDiscovery(sandbox.store)!);
  return { page, goto: gotoHash(page), call, agentServer, served: null, close: () => electron.close() };
}
