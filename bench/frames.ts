import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, LaunchOptions, Page } from '@playwright/test';
import { type Bench, median, type Server } from './suite';

const IDLE_MS = 2000;
const GESTURE_MS = 4000;
/** A pointer or a wheel reports about this often. */
const INPUT_INTERVAL_MS = 16;
/** The page's clock is rounded. */
const CLOCK_SLACK_MS = 0.5;

const RECORD_FRAMES = `{
  const frames = (window.benchFrames = []);
  requestAnimationFrame(function next(time) {
    frames.push(time);
    if (window.benchFrames === frames) requestAnimationFrame(next);
  });
}`;

/** One input of a gesture, `progress` of the way through it. */
export type Gesture = (progress: number) => Promise<unknown>;

async function launchBrowser(): Promise<Browser> {
  const options = JSON.parse(process.env.MEMSCOPE_BENCH_BROWSER ?? '{}') as LaunchOptions;
  if (!options.executablePath) throw new Error('This benchmark needs Chromium: "npm test" installs one.');
  const { chromium } = createRequire(import.meta.url)(
    '@playwright/test',
  ) as typeof import('@playwright/test');
  return chromium.launch(options);
}

/** Serves `store`, and gives `use` a blank page of a laptop's size. */
export async function inBrowser(
  bench: Bench,
  store: string,
  use: (page: Page, server: Server) => Promise<void>,
): Promise<void> {
  const [server, browser] = await Promise.all([bench.serve(store), launchBrowser()]);
  try {
    await use(await browser.newPage({ viewport: { width: 1280, height: 800 } }), server);
  } finally {
    await Promise.all([browser.close(), server.stop()]);
  }
}

/** The time between each animation frame and the next, while real input drives the page. */
export async function frameTimes(page: Page, gesture?: Gesture): Promise<number[]> {
  const durationMs = gesture ? GESTURE_MS : IDLE_MS;
  await page.evaluate(RECORD_FRAMES);
  const inputs: unknown[] = [];
  const start = performance.now();
  for (let elapsed = 0; elapsed < durationMs; elapsed = performance.now() - start) {
    // A real pointer does not wait for the page.
    inputs.push(gesture?.(elapsed / durationMs));
    await sleep(INPUT_INTERVAL_MS);
  }
  await Promise.all(inputs);
  const times = await page.evaluate<number[]>('[window.benchFrames, (window.benchFrames = null)][0]');
  return times.slice(1).map((time, index) => time - (times[index] as number));
}

export function reportFrames(bench: Bench, gesture: string, frames: number[], idleFrames: number[]): void {
  const limit = 2 * median(idleFrames) + CLOCK_SLACK_MS;
  const percent = (100 * frames.filter((ms) => ms <= limit).length) / frames.length;
  bench.figure(`frames within twice the idle time, ${gesture}`, percent, '%', { atLeast: 95 });
}

type Point = { x: number; y: number };

interface RawMouse {
  drag(to: Point): Promise<unknown>;
  wheel(at: Point, deltaY: number): Promise<unknown>;
}

/** Playwright's own mouse makes several round trips for each move of a drag. */
export async function rawMouse(page: Page): Promise<RawMouse> {
  const devTools = await page.context().newCDPSession(page);
  return {
    drag: (to) =>
      devTools.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...to, button: 'left', buttons: 1 }),
    wheel: (at, deltaY) =>
      devTools.send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...at, deltaX: 0, deltaY }),
  };
}

/** Drags the cursor over the timeline, zooms it far in and out again, and scrolls the transcript. */
export async function sessionGestures(
  page: Page,
): Promise<Record<'scrubbing' | 'zooming' | 'scrolling', number[]>> {
  const { mouse } = page;
  const track = await page.getByRole('slider', { name: 'Cursor' }).boundingBox();
  if (!track) throw new Error('The timeline is not on the page.');
  const { drag, wheel } = await rawMouse(page);
  const y = track.y + track.height / 2;
  const x = (share: number): number => track.x + track.width * share;

  await mouse.move(x(0.1), y);
  await mouse.down();
  const scrubbing = await frameTimes(page, (progress) => drag({ x: x(0.1 + 0.8 * progress), y }));
  await mouse.move(x(0.9), y);
  await mouse.up();
  const zooming = await frameTimes(page, (progress) => wheel({ x: x(0.9), y }, progress < 0.5 ? -25 : 25));
  await page.keyboard.press('0');
  const transcript = { x: x(0.3), y: y + 400 };
  await mouse.move(transcript.x, transcript.y);
  const scrolling = await frameTimes(page, () => wheel(transcript, -40));
  return { scrubbing, zooming, scrolling };
}
