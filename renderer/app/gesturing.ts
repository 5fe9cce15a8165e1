/** A wheel's notches come further apart than a pointer's moves. */
const QUIET_MS = 250;

/** Gives a function that tells whether the person is scrolling, zooming or dragging just now. */
export function watchGestures(): () => boolean {
  let movedAt = Number.NEGATIVE_INFINITY;
  const note = (event: MouseEvent): void => {
    if (event.type === 'wheel' || event.buttons !== 0) movedAt = performance.now();
  };
  for (const type of ['wheel', 'pointermove'] as const)
    window.addEventListener(type, note, { capture: true, passive: true });
  return () => performance.now() - movedAt < QUIET_MS;
}
