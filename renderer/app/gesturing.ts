/** A wheel's notches come further apart than a pointer's moves. */
const QUIET_MS = 250;

let movedAt = Number.NEGATIVE_INFINITY;

export function watchGestures(): void {
  const note = (event: MouseEvent): void => {
    if (event.type === 'wheel' || event.buttons !== 0) movedAt = performance.now();
  };
  for (const type of ['wheel', 'pointermove'] as const)
    window.addEventListener(type, note, { capture: true, passive: true });
}

/** Is the person scrolling, zooming or dragging just now? */
export function isGesturing(): boolean {
  return performance.now() - movedAt < QUIET_MS;
}
