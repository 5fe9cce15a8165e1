import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, LaunchOptions, Page } from '@playwright/test';
import { median } from './suite';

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

export async function launchBrowser(): Promise<Browser> {
  const options = JSON.parse(process.env.MEMSCOPE_BENCH_BROWSER ?? '{}') as LaunchOptions;
  if (!options.executablePath) throw new Error('This benchmark needs Chromium: "npm test" installs one.');
  const { chromium } = createRequire(import.meta.url)(
    '@playwright/test',
  ) as typeof import('@playwright/test');
  return chromium.launch(options);
}

/** The time between each animation frame and the next, while real input drives the page. */
export async function frameTimes(page: Page, durationMs: number, gesture?: Gesture): Promise<number[]> {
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

export function percentWithinTwiceIdle(frames: number[], idleFrames: number[]): number {
  const limit = 2 * median(idleFrames) + CLOCK_SLACK_MS;
  return (100 * frames.filter((ms) => ms <= limit).length) / frames.length;
}

type Wheel = (at: { x: number; y: number }, deltaY: number) => Promise<unknown>;

export async function wheelOf(page: Page): Promise<Wheel> {
  const devTools = await page.context().newCDPSession(page);
  return (at, deltaY) =>
    devTools.send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...at, deltaX: 0, deltaY });
}

/** Drags the cursor over the timeline, zooms it far in and out again, and scrolls the transcript. */
export async function sessionGestures(
  page: Page,
  durationMs: number,
): Promise<Record<'scrubbing' | 'zooming' | 'scrolling', number[]>> {
  const { mouse } = page;
  const track = await page.getByRole('slider', { name: 'Cursor' }).boundingBox();
  if (!track) throw new Error('The timeline is not on the page.');
  // Playwright's own mouse makes several round trips for each move of a drag.
  const devTools = await page.context().newCDPSession(page);
  const y = track.y + track.height / 2;
  const x = (share: number): number => track.x + track.width * share;
  const wheel = await wheelOf(page);

  await mouse.move(x(0.1), y);
  await mouse.down();
  const scrubbing = await frameTimes(page, durationMs, (progress) =>
    devTools.send('Input.dispatchMouseEvent', {
      type: 'mouseMoved',
      x: x(0.1 + 0.8 * progress),
      y,
      button: 'left',
      buttons: 1,
    }),
  );
  await mouse.move(x(0.9), y);
  await mouse.up();
  const zooming = await frameTimes(page, durationMs, (progress) =>
    wheel({ x: x(0.9), y }, progress < 0.5 ? -25 : 25),
  );
  await page.keyboard.press('0');
  const transcript = { x: x(0.3), y: y + 400 };
  await mouse.move(transcript.x, transcript.y);
  const scrolling = await frameTimes(page, durationMs, () => wheel(transcript, -40));
  return { scrubbing, zooming, scrolling };
}
