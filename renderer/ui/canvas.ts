import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { type Palette, usePalette } from './theme';

export interface Size {
  width: number;
  height: number;
}

/** An element's size in CSS pixels, and the screen's pixel ratio; zero until it is laid out. */
export function useSize(ref: RefObject<Element | null>): Size & { pixelRatio: number } {
  const [size, setSize] = useState({ width: 0, height: 0, pixelRatio: devicePixelRatio });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = (): void => {
      const next = { width: element.clientWidth, height: element.clientHeight, pixelRatio: devicePixelRatio };
      setSize((old) => (JSON.stringify(old) === JSON.stringify(next) ? old : next));
    };
    const observer = new ResizeObserver(measure);
    const resolution = matchMedia(`(resolution: ${size.pixelRatio}dppx)`);
    measure();
    observer.observe(element);
    resolution.addEventListener('change', measure);
    return () => {
      observer.disconnect();
      resolution.removeEventListener('change', measure);
    };
  }, [ref, size.pixelRatio]);
  return size;
}

export type Draw = (context: CanvasRenderingContext2D, frame: Size & { palette: Palette }) => void;

/**
 * Paints a cleared canvas, in CSS pixels, whenever `draw`, the size or the theme changes.
 * Give the canvas both a width and a height in CSS.
 */
export function useCanvas(draw: Draw): Size & { ref: RefObject<HTMLCanvasElement | null> } {
  const ref = useRef<HTMLCanvasElement>(null);
  const { width, height, pixelRatio } = useSize(ref);
  const palette = usePalette();
  useLayoutEffect(() => {
    const context = ref.current?.getContext('2d');
    if (!context || width === 0 || height === 0) return;
    const [deviceWidth, deviceHeight] = [Math.round(width * pixelRatio), Math.round(height * pixelRatio)];
    if (context.canvas.width !== deviceWidth) context.canvas.width = deviceWidth;
    if (context.canvas.height !== deviceHeight) context.canvas.height = deviceHeight;
    context.reset();
    context.scale(pixelRatio, pixelRatio);
    context.font = `11px ${palette.font}`;
    draw(context, { width, height, palette });
  }, [draw, width, height, pixelRatio, palette]);
  return { ref, width, height };
}

/** React's own wheel listeners are passive, and could not stop a pinch from zooming the page. */
export function useWheel(ref: RefObject<HTMLElement | null>, onWheel: (event: WheelEvent) => void): void {
  const handle = useEffectEvent(onWheel);
  useEffect(() => {
    const element = ref.current;
    const listener = (event: WheelEvent): void => {
      event.preventDefault();
      handle(event);
    };
    element?.addEventListener('wheel', listener, { passive: false });
    return () => element?.removeEventListener('wheel', listener);
  }, [ref]);
}
