import { type RefObject, useLayoutEffect, useRef } from 'react';
import { keepPlace, useLeftPlace, useVisit } from './visit';

/** How long the content may take to load and grow as tall as it was. */
const PATIENCE_MS = 15_000;

/** Back and a reload find the element scrolled as it was left. A null name keeps nothing. */
export function useKeptScroll(scroller: RefObject<HTMLElement | null>, name: string | null): void {
  const place = `scroll ${name}`;
  const visit = useVisit(({ id }) => id);
  const leftAt = useLeftPlace<number>(place);
  // Reading `scrollTop` at each mount would force a layout.
  const top = useRef(0);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || name === null) return;
    const deadline = performance.now() + PATIENCE_MS;
    let frame = 0;
    const goBack = (to: number): void => {
      element.scrollTop = to;
      frame = requestAnimationFrame(() => {
        frame = 0;
        if (Math.abs(element.scrollTop - to) >= 1 && performance.now() < deadline) goBack(to);
      });
    };
    const note = (): void => {
      top.current = element.scrollTop;
      if (frame === 0) keepPlace(visit, place, top.current);
    };
    if (leftAt === undefined) keepPlace(visit, place, top.current);
    else if (leftAt !== top.current) goBack(leftAt);
    element.addEventListener('scroll', note, { passive: true });
    return () => {
      cancelAnimationFrame(frame);
      element.removeEventListener('scroll', note);
    };
  }, [scroller, name, place, visit, leftAt]);
}
