import { type BrowserWindow, type Rectangle, screen } from 'electron';
import { z } from 'zod';
import { readPreferences, savePreferences } from './profile';

const whole = z.number().int();
const savedSchema = z.object({
  bounds: z.object({ x: whole, y: whole, width: whole.positive(), height: whole.positive() }),
  isMaximized: z.boolean(),
});

const FIRST_SIZE = { width: 1440, height: 900 };
/** Enough of the window to take hold of. */
const MIN_VISIBLE_PX = 100;

/** Where the window was, unless that display has gone. */
export function rememberedPlace(): { bounds: Partial<Rectangle>; isMaximized: boolean } {
  const saved = savedSchema.safeParse(readPreferences().window).data;
  if (saved && screen.getAllDisplays().some(({ workArea }) => overlaps(saved.bounds, workArea))) return saved;
  const { width, height } = screen.getPrimaryDisplay().workArea;
  const bounds = { width: Math.min(FIRST_SIZE.width, width), height: Math.min(FIRST_SIZE.height, height) };
  return { bounds, isMaximized: false };
}

export function rememberPlace(window: BrowserWindow): void {
  savePreferences({ window: { bounds: window.getNormalBounds(), isMaximized: window.isMaximized() } });
}

function overlaps(a: Rectangle, b: Rectangle): boolean {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return width >= MIN_VISIBLE_PX && height >= MIN_VISIBLE_PX;
}
